"""Recovers the sound records from damaged files and a backup, and puts them back at their addresses."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from storage.files import Doc, make_folder, save_damaged_copy, write_docs
from storage.segment import ERASED, LOST, is_vacant, verify_record
from storage.table import Address, Table

_RECORD = re.compile(r'"(\d{1,4})":\s*(?=\{)')
_VARYING = ("text", "task", "texts", "salvaged")
"""Fields that an upgrade or a salvage may have rewritten in what is still the same record."""

BackupReaders = Mapping[int, Callable[[], bytes]]
"""Reads each of a table's files in a backup, by segment."""


class Fault(NamedTuple):
    segment: int
    kind: Literal["missing", "unreadable", "altered", "short"]
    records: int = 0
    """How many are altered, or lacking."""


class SalvagedFile(NamedTuple):
    path: Path
    records: int
    aside: Path


def find_faults(table: Table) -> Iterator[Fault]:
    """Read every record of every file that the table should have, and yield what is wrong."""
    for segment, count in table.expected().items():
        found = table.read(segment)
        if not found.readable:
            yield Fault(segment, "unreadable" if table.path(segment).exists() else "missing")
        elif altered := sum(found.record(at) is None for at in found.stored):
            yield Fault(segment, "altered", altered)
        elif lacking := len(found.ids(count)) - len(found.stored):
            yield Fault(segment, "short", lacking)


def read_recoverable(table: Table, segment: int) -> dict[int, Doc]:
    """Return the records that are still sound in the file."""
    try:
        return _sound_records(table, table.path(segment).read_bytes())
    except OSError:
        return {}


def _sound_records(table: Table, content: bytes) -> dict[int, Doc]:
    # We write only ASCII, so any other byte is damage. JSON refuses the NUL that stands in for it.
    text = content.decode("ascii", "replace").replace("\ufffd", "\0")
    docs: dict[int, Doc] = {}
    decoder, at, last = json.JSONDecoder(), 0, 0
    while found := _RECORD.search(text, at):
        at = found.end()
        with suppress(ValueError, RecursionError):
            stored, end = decoder.raw_decode(text, at)
            if doc := verify_record(stored, table.validate):
                docs[last := _repair_id(int(found[1]), last, docs)] = doc
                at = end
    return docs


def _repair_id(written: int, last: int, docs: dict[int, Doc]) -> int:
    """Return the record's true id. No checksum covers ids, but they only rise, which shows damage."""
    if written > last:
        return written
    before = max((each for each in docs if each < last), default=0)
    if before + 1 < written:  # It was the previous record's that had jumped ahead.
        docs[before + 1] = docs.pop(last)
        return written
    return last + 1


def salvage(table: Table, older: BackupReaders, *, newer_too: bool = True) -> list[SalvagedFile]:
    """Rewrite each damaged file with its sound records and the backup's. The caller holds the lock.

    With `newer_too`, a file that looks sound also gains what only the backup has. Records that were given
    the addresses of those then move to the end of the table, where they belong in time.
    """
    counts = table.expected()
    broken = {each.segment for each in find_faults(table)}
    repaired: dict[int, dict[int, Doc]] = {}
    moved: list[Doc] = []
    for segment in sorted({*counts, *older} if newer_too and older else broken):
        own = read_recoverable(table, segment)
        old = _sound_records(table, older[segment]()) if segment in older else {}
        docs = _merge_with_backup(own, old, moved) if newer_too else old | own
        if segment in broken or docs != own:
            repaired[segment] = (
                _infer_commits(table, segment, docs, old) if segment in broken else {}
            ) | docs
    if not repaired:
        return []
    make_folder(table.folder)
    asides = {segment: save_damaged_copy(table.path(segment)) for segment in repaired}
    # New records go to a new file, or one could take a lost one's address and be read in its place.
    fresh = max([*counts, *repaired]) + 1
    write_docs(table.path(fresh), {})
    table.counts.update({fresh: 0})
    table.append(moved)
    for segment, docs in repaired.items():
        count = max([counts.get(segment, 0), *docs])
        write_docs(table.path(segment), dict.fromkeys(range(1, count + 1), LOST) | docs)
        table.counts.update({segment: count})
    table.forget_damage()
    return [
        SalvagedFile(table.path(segment), sum(not is_vacant(each) for each in docs.values()), asides[segment])
        for segment, docs in repaired.items()
    ]


def _merge_with_backup(own: dict[int, Doc], old: dict[int, Doc], moved: list[Doc]) -> dict[int, Doc]:
    """Return one file's records with the backup's, and add those that have to make way to `moved`."""
    docs = old | {at: doc for at, doc in own.items() if doc != LOST or at not in old}
    for at, doc in sorted(own.items()):
        theirs = old.get(at, LOST)
        if is_vacant(doc) or theirs == ERASED or _stable_fields(theirs) == _stable_fields(doc):
            continue
        if moved or theirs != LOST:
            moved.append(doc)
            docs[at] = theirs
    return docs


def _stable_fields(doc: Doc) -> Doc:
    """Return the record without the fields that may have been rewritten."""
    return {key: value for key, value in doc.items() if key not in _VARYING}


def _infer_commits(table: Table, segment: int, docs: dict[int, Doc], old: dict[int, Doc]) -> dict[int, Doc]:
    """Return a commit record for each import that breaks off at a gap, as the view had assumed.

    No import is under way during a backup, so one that the backup has is whole there, or was cut off.
    """
    if table.folder.name != "runs":
        return {}
    before = read_recoverable(table, segment - 1)
    records = ({0: before[max(before)]} if before else {}) | docs
    known = {None, *(doc.get("commit") for doc in old.values())}
    return {
        at + 1: {"committed": doc["commit"]} for at, doc in records.items() if doc.get("commit") not in known
    }


def forget_write_offs(runs: Table) -> None:
    """Let what earlier salvages gave up count again, now that a backup may have brought it back."""
    runs.rewrite(lambda _, doc: {"salvaged": [], "texts": []} if "salvaged" in doc else None)


def relink(pointing: Table, name: str, pointed: Table, key: str) -> int:
    """Point records whose text is not at its address to where it is now, and return how many that was.

    A record's `name` is the `key` of its text. The caller holds both tables' locks.
    """
    keys = {address: doc[key] for address, doc in pointed.scan()}
    used: set[Address] = set()
    astray: set[Address] = set()
    for address, doc in pointing.scan():
        if "text" in doc:
            text = Address(*doc["text"])
            if keys.get(text) == doc[name] and text not in used:
                used.add(text)
            else:
                astray.add(address)
    spare: dict[str, list[Address]] = defaultdict(list)
    for address in sorted(keys.keys() - used, reverse=True):
        spare[keys[address]].append(address)

    def repointed(address: Address, doc: Doc) -> Doc | None:
        return doc | {"text": spare[doc[name]].pop()} if address in astray and spare[doc[name]] else None

    return pointing.rewrite(repointed) if astray else 0
