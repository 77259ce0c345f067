"""Holds the runs that have been checked and not yet stored. All but the first wait on disk."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from typing import IO

from pydantic import TypeAdapter

from redraft.exchange.run_format import RunEntry
from redraft.records import Decision, Run

IN_MEMORY = 10_000
_LINE = TypeAdapter(tuple[Run, list[Decision]])


class Spool:
    def __init__(self, files: ExitStack) -> None:
        """`files` closes the temporary file, which has no name and so cannot be left behind."""
        self._files = files
        self._first: list[RunEntry] = []
        self._rest: IO[bytes] | None = None
        self.count = 0

    def add(self, entry: RunEntry) -> None:
        self.count += 1
        if self.count <= IN_MEMORY:
            self._first.append(entry)
            return
        self._rest = self._rest or self._files.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self._rest.write(_LINE.dump_json((entry.run, list(entry.decisions)), exclude_defaults=True) + b"\n")

    def __iter__(self) -> Iterator[RunEntry]:
        yield from self._first
        if self._rest:
            self._rest.seek(0)
            yield from (RunEntry(*_LINE.validate_json(line)) for line in self._rest)
