"""Gives a script's formatted draft as the Markdown or Word file that a user would upload."""

import io
from functools import cache

from redraft.exchange.documents.read import Document, read_document
from redraft.exchange.word.export import LaidOutText, WordExport
from redraft.layout.markdown import lay_out_markdown
from redraft.text.authorship import Authorship


@cache
def read_as_upload(name: str, markdown: str, as_word: bool) -> Document:
    if not as_word:
        return read_document(io.BytesIO(markdown.encode()), f"{name}.md", "draft")
    version = LaidOutText(markdown, lay_out_markdown(markdown))
    file = WordExport(version, version, Authorship(markdown, []), name).clean()
    return read_document(io.BytesIO(file.data), f"{name}.docx", "draft")
