"""An append-only table: a numbered series of small TinyDB files, of which only the newest is written.

A file that cannot be read is noted and passed over, by readers and writers alike.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from storage.encoding import decoded, encoded
from storage.files import DamagedFile, Doc, is_damaged, make_folder, open_db, read_docs, write_whole

SEGMENT_BYTES = 128 * 1024


class Address(NamedTuple):
    segment: int
    doc_id: int


@lru_cache(maxsize=32)
def _read_cached(path: Path, size: int) -> dict[int, Doc]:
    """A segment only grows, so its size says which state of it this is."""
    return read_docs(path)


forget_texts = _read_cached.cache_clear


class Table:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.tally = folder.with_name(f"{folder.name}.count")
        """Holds how many files there should be, or the loss of the newest would leave no trace."""
        self.damaged: set[int] = set()
        """The segments that were found missing or unreadable so far."""
        self._written = 0
        self.rewind()

    def rewind(self) -> None:
        """The next `tail` starts from the beginning."""
        self._followed = Address(0, 0)
        self._followed_file = (0, 0)
        self._ids: dict[int, frozenset[int]] = {}

    def path(self, segment: int) -> Path:
        return self.folder / f"{segment:06}.json"

    def segments(self) -> list[int]:
        try:
            names = os.listdir(self.folder)  # noqa: PTH208 - a Path for each of thousands is slow
        except FileNotFoundError:
            return []
        return sorted(int(name[:-5]) for name in names if name.endswith(".json") and name[:-5].isdigit())

    def expected(self) -> range:
        """Every segment that has been written, whether or not it is still there."""
        return range(1, max([self._counted(), *self.segments()]) + 1)

    def _counted(self) -> int:
        """It is written after the files, so it may lag. One that is unreadable is written again."""
        try:
            counted = int(self.tally.read_bytes())
        except (OSError, ValueError):
            return 0
        return counted if counted < 10**6 else 0

    def _sizes_from(self, first: int) -> list[tuple[int, int]]:
        """Each segment from `first` on, with its size, which is 0 for one that is missing."""
        sizes: list[tuple[int, int]] = []
        with suppress(FileNotFoundError):
            for segment in count(first):
                sizes.append((segment, self.path(segment).stat().st_size))
        # Only as a last resort: listing the folder costs more as the table grows.
        return sizes or [(each, self._size_of(each)) for each in self.expected() if each >= first]

    def _size_of(self, segment: int) -> int:
        try:
            return self.path(segment).stat().st_size
        except FileNotFoundError:
            return 0

    def append(self, docs: Iterable[Doc | bytes]) -> list[Address]:
        """Takes documents, or their JSON. The caller holds this table's lock. Each is on disk on return."""
        counted = self._counted()
        segment, size = self._writable(counted)
        addresses: list[Address] = []
        chunk: list[Doc] = []
        for doc in docs:
            if size >= SEGMENT_BYTES:
                addresses += self._insert(segment, chunk)
                segment, size, chunk = addresses[-1].segment + 1, 0, []
            chunk.append(decoded(doc) if isinstance(doc, bytes) else doc)
            size += len(doc if isinstance(doc, bytes) else encoded(doc))
        addresses += self._insert(segment, chunk)
        if addresses and addresses[-1].segment > counted:
            with suppress(OSError):  # The documents are safe, and the next append tries again.
                write_whole(self.tally, b"%d\n" % addresses[-1].segment)
        return addresses

    def _writable(self, counted: int) -> tuple[int, int]:
        sizes = self._sizes_from(max(self._written, counted)) or self._sizes_from(0)
        if not sizes:
            return 1, 0
        newest, size = sizes[-1]
        self._written = newest
        if not size:
            # Readers look only at the next number, so an empty file stands in for each that is lost.
            make_folder(self.folder)
            for segment in {*range(1, newest + 1)} - {*self.segments()}:
                self.path(segment).touch()
        return (newest, size) if 0 < size < SEGMENT_BYTES and newest not in self.damaged else (newest + 1, 0)

    def _insert(self, segment: int, docs: list[Doc]) -> list[Address]:
        if not docs:
            return []
        make_folder(self.folder)
        try:
            return [Address(segment, doc_id) for doc_id in open_db(self.path(segment)).insert_multiple(docs)]
        except (DamagedFile, TypeError, ValueError):
            if not is_damaged(self.path(segment)):
                raise
        self.damaged.add(segment)
        return self._insert(segment + 1, docs)

    def get(self, address: Address) -> Doc:
        """The document is shared with other readers: do not change it."""
        path = self.path(address.segment)
        try:
            return _read_cached(path, path.stat().st_size)[address.doc_id]
        except KeyError as error:
            raise DamagedFile(path) from error
        except (FileNotFoundError, DamagedFile) as error:
            self.damaged.add(address.segment)
            raise DamagedFile(path) from error

    def holds(self, address: Address) -> bool:
        """Reads each file once, however many of its addresses are asked for."""
        segment = address.segment
        if address.doc_id not in self._ids.get(segment, ()) and segment not in self.damaged:
            self._ids[segment] = frozenset(self._read(segment, self._size_of(segment)) or ())
        return address.doc_id in self._ids.get(segment, ())

    def _read(self, segment: int, size: int) -> dict[int, Doc] | None:
        with suppress(DamagedFile):
            if size:
                return read_docs(self.path(segment))
        self.damaged.add(segment)
        return None

    def scan(self) -> Iterator[tuple[Address, Doc]]:
        for segment, size in self._sizes_from(0):
            for doc_id, doc in (self._read(segment, size) or {}).items():
                yield Address(segment, doc_id), doc

    def tail(self, at_gap: Callable[[], None] = lambda: None) -> Iterator[tuple[Address, Doc]]:
        """What any process has added since the last call. `at_gap` is called in place of a damaged file."""
        # Listed before reading, so a segment is complete by the time that its successor is seen.
        for segment, size in self._sizes_from(self._followed_file[0]):
            if (segment, size) == self._followed_file:
                continue
            if (docs := self._read(segment, size)) is None:
                at_gap()
            for doc_id, doc in (docs or {}).items():
                address = Address(segment, doc_id)
                if address > self._followed:
                    self._followed = address
                    yield address, doc
            self._followed_file = (segment, size)

    def follow(self, take: Callable[[Address, Doc], None], at_gap: Callable[[], None] = lambda: None) -> None:
        """Hands the tail to `take`. A record that it cannot use marks its file as damaged."""
        for address, doc in self.tail(at_gap):
            try:
                take(address, doc)
            except (LookupError, TypeError, ValueError):
                self.damaged.add(address.segment)

    def damaged_files(self) -> list[Path]:
        return [self.path(segment) for segment in sorted(self.damaged.copy())]
