"""Holds the runs that have been checked and not yet stored, encoded, and on disk once they are many."""

import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from typing import IO

from redraft.records import Decision
from storage.json_codec import decode, encode
from storage.parts import Part

IN_MEMORY = 4 << 20
CheckedRun = tuple[Part, Sequence[Decision]]
"""A whole run, and what people said of it."""


class _Sources(Mapping[str, str]):
    """Each source once, by hash."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._places: dict[str, tuple[int, int]] = {}

    def add(self, sources: Mapping[str, str]) -> None:
        for name in sources.keys() - self._places.keys():
            start = self._file.seek(0, os.SEEK_END)
            self._places[name] = start, self._file.write(encode(sources[name]))

    def __getitem__(self, name: str) -> str:
        start, length = self._places[name]
        self._file.seek(start)
        return str(decode(self._file.read(length)))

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
        labels = encode([each.plain() for each in decisions]) if decisions else b""
        # JSON holds no bare tab or line break.
        self._file.write(b"%b\t%b\t%b\n" % (encode(part.fact), labels, part.text))
        self._sources.add(part.sources)
        self.count += 1

    def __iter__(self) -> Iterator[CheckedRun]:
        self._file.seek(0)
        for line in self._file:
            fact, labels, text = line.split(b"\t", 2)
            yield (
                Part(text[:-1], decode(fact), self._sources),
                [Decision.model_validate(each) for each in decode(labels)] if labels else (),
            )
