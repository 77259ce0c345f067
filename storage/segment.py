"""Reads one file of a table, and verifies its records as they are used."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from storage.checksums import Doc, has_checksum, verify_checksum
from storage.files import DamagedFile, read_unverified

Validator = Callable[[Doc], object]
"""Raises LookupError, TypeError or ValueError for a record whose shape is wrong for its table."""

ERASED: Doc = {"vacant": "erased"}
"""Keeps the place of a record that a person deleted, which no backup may bring back."""
LOST: Doc = {"vacant": "lost"}
"""Keeps the place of any other record that is gone, so that its address is never used again."""


class Stamp(NamedTuple):
    """A file's size, modification time and inode, which change whenever it is replaced."""

    size: int = 0
    time: int = 0
    inode: int = 0


def stamp_of(path: Path) -> Stamp:
    """Return the file's stamp. Raises FileNotFoundError."""
    found = path.stat()
    return Stamp(found.st_size, found.st_mtime_ns, found.st_ino)


def is_vacant(doc: Doc) -> bool:
    """Return whether the record only keeps the place of one that was erased or lost."""
    return "vacant" in doc


def verify_record(stored: object, validate: Validator) -> Doc | None:
    """Return the record if its checksum matches or, where it has none, if it has the right shape."""
    if not isinstance(stored, dict) or (doc := verify_checksum(stored)) is None:
        return None
    try:
        if not has_checksum(stored):
            validate(doc)
    except (LookupError, TypeError, ValueError):
        return None
    return doc


class Segment:
    """One file of a table, as it was read."""

    def __init__(self, path: Path, validate: Validator) -> None:
        self.stored: dict[int, Doc] = {}
        """As in the file, with checksums."""
        self.readable = False
        self._validate = validate
        self._records: dict[int, Doc | None] = {}
        with suppress(DamagedFile):
            self.stored = read_unverified(path)
            self.readable = bool(self.stored) or path.exists()

    def ids(self, count: int) -> list[int]:
        """Return the ids that it holds and the first `count`, which it should hold, in order."""
        return sorted({*self.stored, *range(1, count + 1)})

    def record(self, doc_id: int) -> Doc | None:
        """Return the record, or None if it is missing or altered. It is shared: do not change it."""
        if doc_id not in self._records:
            self._records[doc_id] = verify_record(self.stored.get(doc_id), self._validate)
        return self._records[doc_id]


@lru_cache(maxsize=32)
def cached_segment(path: Path, validate: Validator, stamp: Stamp) -> Segment:
    """Return the file as last read. `stamp` is here only as part of the cache's key."""
    return Segment(path, validate)
