"""Every rubric version, replay and release of a workspace, in one append-only table."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from redraft.records import Rubric, content_id
from redraft.records.versions import Release, Replay, Version
from storage.files import SaveFailed, StateFile, WriteLock, make_folder
from storage.job import JobLock
from storage.table import Table

Entry = Version | Replay | Release
_KINDS: dict[str, type[Entry]] = {"version": Version, "replay": Replay, "release": Release}


class RubricLog:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.table = Table(folder / "rubrics")
        self._lock = WriteLock(folder / "rubrics.lock")
        self._view_lock = threading.Lock()
        self._entries: list[Entry] = []

    def entries(self) -> tuple[Entry, ...]:
        with self._view_lock:
            for _, doc in self.table.tail():
                self._entries.append(_KINDS[doc["kind"]].model_validate(doc["record"]))
            return tuple(self._entries)

    def released(self, name: str) -> Rubric | None:
        """The version that a person last put in use."""
        entries = self.entries()
        last = next((e for e in reversed(entries) if isinstance(e, Release) and e.name == name), None)
        if last is None:
            return None
        return next(e.rubric for e in entries if isinstance(e, Version) and e.id == last.version)

    @contextmanager
    def writing(self) -> Iterator[Callable[[Entry], object]]:
        """Holds the lock, and gives the function that stores an entry."""
        with self._lock.held():
            yield lambda entry: self.table.append(
                [{"kind": type(entry).__name__.lower(), "record": entry.plain()}]
            )

    def job(self, name: str) -> StateFile:
        """The state of the work on one rubric."""
        return StateFile(self._folder / "rubric-jobs" / content_id(name) / "job.json")

    def job_lock(self, name: str) -> JobLock:
        folder = self.job(name).path.parent
        try:
            make_folder(folder)
        except OSError as error:
            raise SaveFailed(error) from error
        return JobLock(folder)
