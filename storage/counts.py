"""Keeps a table's count file, which says how many records each of its files holds.

It reveals a file that was lost, or replaced by an older copy of itself. It is written after the records, so
it may lag, and never runs ahead.
"""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from storage.files import write_atomically

_LINES = re.compile(rb"(0\d{4}\n)*")
_FORMAT_1 = re.compile(rb"[1-9]\d{0,5}\n")


class Counts:
    """One table's count file."""

    def __init__(self, path: Path, required: Callable[[], bool]) -> None:
        """Set up the count file without reading it.

        `required` says whether the file must exist, as it does in format 2 even for an empty table.
        """
        self.path = path
        self._required = required

    def read(self) -> list[int]:
        """Return a number for each file, in order. It is 0 where only the file's existence is known."""
        required = self._required()  # First, since an upgrade makes the file and then requires it.
        try:
            content = self.path.read_bytes()
        except FileNotFoundError:
            return [0] if required else []
        except OSError:
            return []
        if _FORMAT_1.fullmatch(content):
            return [0] * int(content)
        if not _LINES.fullmatch(content):
            return [0] if required else []
        return list(map(int, content.split()))

    def is_damaged(self) -> bool:
        content = self.path.read_bytes() if self.path.is_file() else b""
        return not (_FORMAT_1.fullmatch(content) or _LINES.fullmatch(content))

    def update(self, by_segment: Mapping[int, int]) -> None:
        """Record these files' counts. The caller holds the table's lock."""
        counts = dict(enumerate(self.read(), 1)) | dict(by_segment)
        lines = (b"%05d\n" % counts.get(segment, 0) for segment in range(1, max(counts, default=0) + 1))
        # Not synced, which would double the cost of a save: a count that lags does no harm.
        write_atomically(self.path, b"".join(lines), sync=False)
