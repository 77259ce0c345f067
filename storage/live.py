"""Stores what only a running server needs: the order of events, and the spans of traces that are arriving.

It all lies in the folder `live`, which no backup holds: a restored copy must not call the original's webhook.
"""

import os
import secrets
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from redraft.records import content_id
from storage.files import Doc, StateFile, WriteLock, sync_file, write_atomically
from storage.json_codec import decode, encode

_LINE = 17
"""The bytes of one line of the event log: a key of 16 characters, and its end."""


class Live:
    def __init__(self, workspace: Path) -> None:
        self.folder = workspace / "live"
        self.events = EventLog(self.folder / "events.log")
        self.spans = SpanFiles(self.folder)
        self.webhook = StateFile(self.folder / "webhook.json", "afresh")

    def create(self) -> None:
        self.folder.mkdir(mode=0o700, exist_ok=True)  # It holds the webhook's secret.


class EventLog:
    """A key for each decision, in the order in which they were noticed. The first line names the log."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.lock = WriteLock(path.with_suffix(".lock"))
        self.name = ""
        self.keys: list[str] = []
        self.known: set[str] = set()

    def refresh(self) -> None:
        """Read what other processes have added. The caller holds the lock."""
        if not self._path.exists():
            write_atomically(self._path, f"{secrets.token_hex(8)}\n".encode())
        with self._path.open("rb") as file:
            if (name := file.read(_LINE).decode(errors="replace").strip()) != self.name:
                self.name, self.keys, self.known = name, [], set()
            file.seek(_LINE * (len(self.keys) + 1))
            while len(line := file.read(_LINE)) == _LINE:
                self.keys.append(key := line.decode(errors="replace").strip())
                self.known.add(key)

    def append(self, keys: Sequence[str]) -> None:
        """Add the keys. The caller holds the lock, and has refreshed."""
        with self._path.open("r+b") as file:
            file.seek(_LINE * (len(self.keys) + 1))  # Over any half of a line that a crash left.
            file.write("".join(f"{each}\n" for each in keys).encode())
            file.flush()
            sync_file(file.fileno())
        self.refresh()


class QuietTrace(NamedTuple):
    """A trace for which no span has come for a while."""

    path: Path
    size: int
    batch: str
    spans: list[Doc]


class SpanFiles:
    """A file of spans for each trace, which moves from `waiting` for its root, to `ready`, to `stored`."""

    def __init__(self, folder: Path) -> None:
        self._waiting, self._ready, self._stored = (folder / each for each in ("waiting", "ready", "stored"))
        self._lock = WriteLock(folder / "spans.lock")

    def add(self, traces: Iterable[tuple[str, str, Sequence[Doc], bool]]) -> None:
        """Add spans, given as each trace's batch, id, spans and whether its root is among them."""
        with self._lock.held():
            for each in (self._waiting, self._ready, self._stored):
                each.mkdir(exist_ok=True)
            for batch, trace, spans, has_root in traces:
                name = _file_name(batch, trace)
                was_ready = (self._ready / name).exists() or (self._stored / name).exists()
                path = (self._ready if has_root or was_ready else self._waiting) / name
                for folder in (self._waiting, self._stored):
                    with suppress(FileNotFoundError):
                        (folder / name).replace(path)
                with path.open("ab") as file:
                    # Each line starts afresh, in case a crash cut the last one short.
                    file.write(b"\n" + encode({"batch": batch, "spans": spans}))

    def quiet(self, with_root: float, without: float) -> Iterator[QuietTrace]:
        """Yield the traces that have had no span for so many seconds."""
        for folder, seconds in ((self._ready, with_root), (self._waiting, without)):
            for path in _older_than(folder, seconds):
                with self._lock.held():
                    content = path.read_bytes() if path.exists() else b""
                lines = []
                for line in content.split(b"\n"):
                    with suppress(ValueError):
                        lines.append(decode(line))
                spans = [span for each in lines for span in each["spans"]]
                yield QuietTrace(path, len(content), lines[0]["batch"] if lines else "", spans)

    def mark_stored(self, trace: QuietTrace) -> None:
        """Put the trace aside for late spans, unless one has come since it was read."""
        with self._lock.held(), suppress(FileNotFoundError):
            if trace.path.stat().st_size == trace.size:
                trace.path.replace(self._stored / trace.path.name)

    def expire(self, seconds: float) -> None:
        for path in _older_than(self._stored, seconds):
            path.unlink(missing_ok=True)

    def forget(self, batch: str, trace: str | None = None) -> None:
        """Remove the spans of one trace, or of all that a batch has."""
        pattern = _file_name(batch, trace) if trace else f"{content_id(batch)}-*"
        for folder in (self._waiting, self._ready, self._stored):
            for path in folder.glob(pattern):
                path.unlink(missing_ok=True)


def _file_name(batch: str, trace: str) -> str:
    return f"{content_id(batch)}-{content_id(trace)}.jsonl"


def _older_than(folder: Path, seconds: float) -> list[Path]:
    """Return the files that have not changed for so long, oldest first."""
    found = []
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(FileNotFoundError):
                found.append((entry.stat().st_mtime, entry.path))
    return [Path(path) for changed, path in sorted(found) if changed <= time.time() - seconds]
