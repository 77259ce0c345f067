"""Gets the whole records out of a damaged file, and puts them where their addresses still find them."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from redraft.records import Decision
from storage import parts
from storage.catalogue import Tombstone
from storage.files import DamagedFile, Doc, keep_aside, make_folder, read_docs, write_docs
from storage.rubrics import entry_from
from storage.table import Address, Table

_RECORD = re.compile(r'"(\d{1,9})":\s*(?=\{)')


def _run_fact(doc: Doc) -> object:
    if "committed" in doc or "salvaged" in doc:
        return doc
    return parts.facts_from("", doc), Address(*doc["text"])


def _decision(doc: Doc) -> object:
    fields = {key: value for key, value in doc.items() if key != "commit"}
    return Decision.model_validate(fields | {"text": ""} if "text" in doc else fields)


def _listing(doc: Doc) -> object:
    if "deleted" in doc:
        return Tombstone.model_validate(doc["deleted"])
    return doc.get("finished") or (doc["name"], doc["folder"])


_READERS: dict[str, Callable[[Doc], object]] = {
    "texts": lambda doc: doc["id"],
    "runs": _run_fact,
    "decisions": _decision,
    "copies": lambda doc: (doc["decision"], doc["text"]),
    "seen": lambda doc: (doc["reviewer"], doc["runs"], doc["drafts"]),
    "rubrics": entry_from,
    "catalogue": _listing,
}


def _valid(table: Table, doc: Doc) -> bool:
    try:
        _READERS[table.folder.name](doc)
    except (LookupError, TypeError, ValueError):
        return False
    return True


def unsound(table: Table) -> list[int]:
    """Reads every record of every file that the table should have."""

    def sound(path: Path) -> bool:
        with suppress(DamagedFile):
            return path.exists() and all(_valid(table, doc) for doc in read_docs(path).values())
        return False

    return [segment for segment in table.expected() if not sound(table.path(segment))]


def recoverable(table: Table, segment: int, older: bytes = b"") -> dict[int, Doc]:
    """The records that are still whole, in the file or in an `older` copy of it."""
    try:
        content = table.path(segment).read_bytes()
    except OSError:
        content = b""
    return _whole_records(table, content) | _whole_records(table, older)


def _whole_records(table: Table, content: bytes) -> dict[int, Doc]:
    # We write only ASCII, so any other byte is damage. JSON refuses the NUL that stands in for it.
    text = content.decode("ascii", "replace").replace("\ufffd", "\0")
    docs: dict[int, Doc] = {}
    decoder, at = json.JSONDecoder(), 0
    while found := _RECORD.search(text, at):
        at = found.end()
        with suppress(ValueError, RecursionError):
            doc, end = decoder.raw_decode(text, at)
            if _valid(table, doc):
                docs.setdefault(int(found[1]), doc)
                at = end
    return docs


def salvage(table: Table, segment: int, older: bytes = b"") -> tuple[int, Path]:
    """Gives how many records were kept, and where the damaged bytes are. The caller holds the lock."""
    docs, path = recoverable(table, segment, older), table.path(segment)
    make_folder(table.folder)
    aside = keep_aside(path)
    if segment == table.expected()[-1]:
        # Or a new record would take a lost one's address, and be read in its place.
        write_docs(table.path(segment + 1), {})
    write_docs(path, _commits(table, segment, docs) | docs)
    table.damaged.discard(segment)
    return len(docs), aside


def _commits(table: Table, segment: int, docs: dict[int, Doc]) -> dict[int, Doc]:
    """A commit record for each import that breaks off at a gap, as the view assumed while it was damaged."""
    if table.folder.name != "runs":
        return {}
    before: list[Doc] = []
    with suppress(DamagedFile):
        before = list(read_docs(table.path(segment - 1)).values())
    run_up = dict(enumerate(before[-1:])) | docs
    return {at + 1: {"committed": doc["commit"]} for at, doc in run_up.items() if "commit" in doc}
