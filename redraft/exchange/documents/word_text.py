"""Reads a Word file as a draft or a source, with its tracked changes accepted."""

import hashlib

from redraft.exchange.documents.extract import Extract, name_heading
from redraft.exchange.errors import Unreadable
from redraft.exchange.word.comments import read_comments
from redraft.exchange.word.layout import lay_out_projection
from redraft.exchange.word.package import DAMAGED, Package
from redraft.exchange.word.read_lines import Projection


def read_word(data: bytes, into: Extract, *, as_source: bool) -> None:
    """Read the body, and then any notes. A table's row is a line, with | between its cells."""
    package = Package(data)
    try:
        projection = Projection(package, as_source=as_source, most=into.most)
    except RecursionError:
        raise Unreadable(DAMAGED) from None
    for line, text in zip(projection.lines, projection.texts, strict=True):
        kind = line.fields.get("kind") if text.strip() else None
        into.write(
            text, name_heading(text) if kind == "heading" else "in the notes" if kind == "note" else None
        )
    into.note_unread(projection.unread, "Type out whatever in them matters")
    if not as_source:
        into.upload = {
            "sha256": hashlib.sha256(data).hexdigest(),
            "layout": lay_out_projection(projection),
            "comments": tuple(read_comments(package, projection)),
        }
