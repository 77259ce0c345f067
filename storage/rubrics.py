"""Stores every rubric version, replay and release of a workspace, in one append-only table."""

import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from redraft.records import Rubric, content_id
from redraft.records.versions import Release, Replay, Version
from storage.files import (
    Doc,
    SaveFailed,
    StateFile,
    WriteLock,
    list_damaged_copies,
    make_folder,
)
from storage.job_lock import JobLock
from storage.table import Address, Table

RubricEntry = Version | Replay | Release
_KINDS: dict[str, type[RubricEntry]] = {"version": Version, "replay": Replay, "release": Release}


def entry_from(doc: Doc) -> RubricEntry | str:
    """Parse a stored record. For a version that has been erased, return its id instead."""
    return (
        str(doc["version"]) if doc["kind"] == "struck" else _KINDS[doc["kind"]].model_validate(doc["record"])
    )


def _referenced_versions(entry: RubricEntry) -> set[str | None]:
    """Return the ids of the versions that the entry refers to."""
    if isinstance(entry, Replay):
        return {entry.base, entry.candidate}
    return {entry.id} if isinstance(entry, Version) else {entry.version}


class RubricLog:
    def __init__(self, folder: Path, counted: Callable[[], bool]) -> None:
        self._folder = folder
        self.table = Table(folder / "rubrics", entry_from, counted)
        self.lock = WriteLock(folder / "rubrics.lock")
        self._view_lock = threading.Lock()
        self._entries: list[RubricEntry] = []
        self._salvaged = bool(list_damaged_copies(self.table.folder))

    def entries(self) -> tuple[RubricEntry, ...]:
        with self._view_lock:
            self.table.follow(self._apply_record)
            return self._intact_entries() if self.table.damaged or self._salvaged else tuple(self._entries)

    def _apply_record(self, _: Address, doc: Doc) -> None:
        if isinstance(entry := entry_from(doc), str):
            self._entries = [each for each in self._entries if entry not in _referenced_versions(each)]
        else:
            self._entries.append(entry)

    def _intact_entries(self) -> tuple[RubricEntry, ...]:
        """Return the entries, without whatever refers to a version that was lost."""
        known = {None, *(each.id for each in self._entries if isinstance(each, Version))}
        return tuple(
            each.model_copy(update={"previous": None, "evidence": None})
            if isinstance(each, Release) and each.previous not in known
            else each
            for each in self._entries
            if _referenced_versions(each) <= known
        )

    def erase_versions(self, versions: Collection[str]) -> None:
        """Erase candidates that hold deleted text."""

        def replace_if_erased(_: Address, doc: Doc) -> Doc | None:
            entry = entry_from(doc)
            if isinstance(entry, Version) and entry.id in versions:
                return {"kind": "struck", "version": entry.id}
            return None

        with self.lock.held():
            names = {e.rubric.name for e in self.entries() if isinstance(e, Version) and e.id in versions}
            for name in names:
                self.job(name).path.unlink(missing_ok=True)  # It may name one as its result.
            # Processes that have read the old records learn of it from these.
            self.table.append({"kind": "struck", "version": each} for each in versions)
            self.table.rewrite(replace_if_erased)

    def released(self, name: str) -> Rubric | None:
        """Return the version that a person last put in use."""
        entries = self.entries()
        last = next((e for e in reversed(entries) if isinstance(e, Release) and e.name == name), None)
        if last is None:
            return None
        return next(e.rubric for e in entries if isinstance(e, Version) and e.id == last.version)

    @contextmanager
    def writing(self) -> Iterator[Callable[[RubricEntry], object]]:
        """Hold the lock, and yield the function that stores an entry."""
        with self.lock.held():
            yield lambda entry: self.table.append(
                [{"kind": type(entry).__name__.lower(), "record": entry.plain()}]
            )

    def job(self, name: str) -> StateFile:
        """Return the state file of the rubric's background job."""
        return StateFile(self._folder / "rubric-jobs" / content_id(name) / "job.json", "afresh")

    def job_lock(self, name: str) -> JobLock:
        folder = self.job(name).path.parent
        try:
            make_folder(folder)
        except OSError as error:
            raise SaveFailed(error) from error
        return JobLock(folder)
