"""Holds the runs that have been checked and not yet stored, encoded, and on disk once they are many."""

import marshal
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from typing import IO

from redraft.records import Decision
from storage.run_parts import Part

IN_MEMORY = 4 << 20
_PREFIX = 8
CheckedRun = tuple[Part, Sequence[Decision]]
"""A whole run, and what people said of it."""


class _Sources(Mapping[str, str]):
    """Each source once, by hash."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._places: dict[str, tuple[int, int]] = {}
        self._end = 0

    def add(self, sources: Mapping[str, str]) -> None:
        """Add those that are new. Nothing is read until all are added, so the file is never sought."""
        for name, text in sources.items():
            if name not in self._places:
                length = self._file.write(text.encode(errors="surrogatepass"))
                self._places[name] = self._end, length
                self._end += length

    def __getitem__(self, name: str) -> str:
        start, length = self._places[name]
        self._file.seek(start)
        return self._file.read(length).decode(errors="surrogatepass")

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)


class Spool:
    """A temporary queue of checked runs, which moves to disk once it is large."""

    def __init__(self, files: ExitStack) -> None:
        """Open the temporary files.

        `files` closes the temporary files, which have no names and so cannot be left behind.
        """
        self._file, sources = (
            files.enter_context(tempfile.SpooledTemporaryFile(IN_MEMORY, buffering=1 << 18))  # noqa: SIM115
            for _ in range(2)
        )
        self._sources = _Sources(sources)
        self.count = 0

    def add(self, part: Part, decisions: Sequence[Decision]) -> None:
        # Far quicker than JSON, and only this process reads it back.
        record = marshal.dumps((part.text, part.fact, part.references, [each.plain() for each in decisions]))
        self._file.write(len(record).to_bytes(_PREFIX) + record)
        self._sources.add(part.sources)
        self.count += 1

    def __iter__(self) -> Iterator[CheckedRun]:
        self._file.seek(0)
        while length := int.from_bytes(self._file.read(_PREFIX)):
            text, fact, references, labels = marshal.loads(self._file.read(length))
            yield Part(text, fact, self._sources, references), list(map(Decision.model_validate, labels))
