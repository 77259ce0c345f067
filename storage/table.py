"""An append-only table: a numbered series of small TinyDB files, of which only the newest is written."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from pydantic_core import to_json

from storage.files import DamagedFile, Doc, make_folder, open_db

SEGMENT_BYTES = 128 * 1024


class Address(NamedTuple):
    segment: int
    doc_id: int


def _read(path: Path) -> dict[int, Doc]:
    try:
        return {doc.doc_id: doc for doc in open_db(path).all()}
    except (TypeError, ValueError) as error:
        raise DamagedFile(path) from error


@lru_cache(maxsize=32)
def _read_cached(path: Path, size: int) -> dict[int, Doc]:
    """A segment only grows, so its size says which state of it this is."""
    return _read(path)


def _size(doc: Doc) -> int:
    """As it will be written. pydantic's encoder is the quicker, but refuses half of a surrogate pair."""
    try:
        return len(to_json(doc, ensure_ascii=True))
    except ValueError:
        return len(json.dumps(doc))


class Table:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._followed = Address(0, 0)
        self._followed_size = 0
        self._written = 0

    def path(self, segment: int) -> Path:
        return self.folder / f"{segment:06}.json"

    def segments(self) -> list[int]:
        try:
            names = os.listdir(self.folder)  # noqa: PTH208 - a Path for each of thousands is slow
        except FileNotFoundError:
            return []
        return sorted(int(name[:-5]) for name in names if name.endswith(".json") and name[:-5].isdigit())

    def _sizes_from(self, first: int) -> list[tuple[int, int]]:
        """Each segment from `first` on, with its size. Listing the folder costs more as the table grows."""
        sizes: list[tuple[int, int]] = []
        with suppress(FileNotFoundError):
            for segment in count(first):
                sizes.append((segment, self.path(segment).stat().st_size))
        return sizes or [(each, self.path(each).stat().st_size) for each in self.segments() if each > first]

    def append(self, docs: Iterable[Doc]) -> list[Address]:
        """The caller holds this table's lock. Each document is on disk when this returns."""
        segment, size = self._writable()
        addresses: list[Address] = []
        chunk: list[Doc] = []
        for doc in docs:
            if size >= SEGMENT_BYTES:
                addresses += self._insert(segment, chunk)
                segment, size, chunk = segment + 1, 0, []
            chunk.append(doc)
            size += _size(doc)
        return addresses + self._insert(segment, chunk)

    def _writable(self) -> tuple[int, int]:
        sizes = self._sizes_from(self._written) or self._sizes_from(0)
        if not sizes:
            return 1, 0
        newest, size = sizes[-1]
        self._written = newest
        return (newest, size) if size < SEGMENT_BYTES else (newest + 1, 0)

    def _insert(self, segment: int, docs: list[Doc]) -> list[Address]:
        if not docs:
            return []
        make_folder(self.folder)
        return [Address(segment, doc_id) for doc_id in open_db(self.path(segment)).insert_multiple(docs)]

    def get(self, address: Address) -> Doc:
        """The document is shared with other readers: do not change it."""
        path = self.path(address.segment)
        try:
            return _read_cached(path, path.stat().st_size)[address.doc_id]
        except (FileNotFoundError, KeyError) as error:
            raise DamagedFile(path) from error

    def scan(self) -> Iterator[tuple[Address, Doc]]:
        for segment in self.segments():
            for doc_id, doc in _read(self.path(segment)).items():
                yield Address(segment, doc_id), doc

    def tail(self) -> Iterator[tuple[Address, Doc]]:
        """What any process has added since the last call."""
        # Listed before reading, so a segment is complete by the time that its successor is seen.
        for segment, size in self._sizes_from(self._followed.segment):
            if (segment, size) == (self._followed.segment, self._followed_size):
                continue
            for doc_id, doc in _read(self.path(segment)).items():
                address = Address(segment, doc_id)
                if address > self._followed:
                    self._followed = address
                    yield address, doc
            self._followed_size = size
