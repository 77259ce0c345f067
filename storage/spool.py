"""Holds the runs that have been checked and not yet stored, encoded, and on disk once they are many."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack

from pydantic import TypeAdapter

from redraft.records import Decision
from storage.encoding import decoded, encoded
from storage.parts import Part

IN_MEMORY = 4 << 20
Checked = tuple[Part, Sequence[Decision]]
"""A whole run, and what people said of it."""
_DECISIONS = TypeAdapter(list[Decision])


class Spool:
    def __init__(self, files: ExitStack) -> None:
        """`files` closes the temporary file, which has no name and so cannot be left behind."""
        self._file = files.enter_context(tempfile.SpooledTemporaryFile(IN_MEMORY, buffering=1 << 18))  # noqa: SIM115
        self.count = 0

    def add(self, part: Part, decisions: Sequence[Decision]) -> None:
        said = _DECISIONS.dump_json(list(decisions), exclude_defaults=True) if decisions else b""
        # JSON holds no bare tab or line break.
        self._file.write(b"%b\t%b\t%b\n" % (encoded(part.fact, ascii_only=False), said, part.text))
        self.count += 1

    def __iter__(self) -> Iterator[Checked]:
        self._file.seek(0)
        for line in self._file:
            fact, said, text = line.split(b"\t", 2)
            yield Part(text[:-1], decoded(fact)), _DECISIONS.validate_json(said) if said else ()
