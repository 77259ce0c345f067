"""Records what each reviewer has been shown, which decides whose labels can still be blind."""

import threading
from collections.abc import Iterable
from contextlib import suppress

from storage.files import Doc, Guard, SaveFailed, WriteLock
from storage.table import Table


class SeenLog:
    """A batch's log of the verdicts and drafts that each reviewer has been shown."""

    def __init__(self, table: Table, guard: Guard, upgrade: Guard) -> None:
        self.table = table
        self.lock = WriteLock(table.folder.with_suffix(".lock"), guard)
        self._upgrade = upgrade
        self._view_lock = threading.Lock()
        self._runs: dict[str, set[str]] = {}
        self._drafts: dict[tuple[str, str], set[int]] = {}
        self._unsaved: list[Doc] = []

    def refresh(self) -> None:
        with self._view_lock:
            self.table.follow(lambda _, doc: self._note(doc))

    def rewind(self) -> None:
        with self._view_lock:
            self.table.rewind()

    def _note(self, doc: Doc) -> None:
        self._runs.setdefault(doc["reviewer"], set()).update(doc["runs"])
        for run, round_ in doc["drafts"]:
            self._drafts.setdefault((doc["reviewer"], run), set()).add(round_)

    def has_seen_verdicts(self, reviewer: str, run: str) -> bool:
        """Return whether the reviewer has seen the run's verdicts."""
        return run in self._runs.get(reviewer, ())

    def drafts(self, reviewer: str, run: str) -> set[int]:
        """Return the rounds whose text was shown with no verdict."""
        return self._drafts.get((reviewer, run), set())

    def drafts_of(self, reviewer: str) -> list[tuple[str, int]]:
        """Return every draft that the reviewer was shown with no verdict, the latest run first."""
        with self._view_lock:
            sent = reversed(self._drafts.items())
            return [(run, round_) for (name, run), rounds in sent if name == reviewer for round_ in rounds]

    def add(self, reviewer: str, runs: Iterable[str] = (), drafts: Iterable[tuple[str, int]] = ()) -> None:
        """Note that the reviewer has seen these runs' verdicts, and these drafts without theirs."""
        self.refresh()
        new_runs = [run for run in runs if not self.has_seen_verdicts(reviewer, run)]
        new_drafts = [[run, round_] for run, round_ in drafts if round_ not in self.drafts(reviewer, run)]
        if new_runs or new_drafts:
            doc = {"reviewer": reviewer, "runs": new_runs, "drafts": new_drafts}
            with self._view_lock:
                # Queued first, so that a thread which finds it noted also waits for it to be written.
                self._unsaved.append(doc)
                self._note(doc)
        self.save()

    def save(self) -> None:
        """Try to write what is unsaved.

        What cannot be written waits in memory, so that a full or read-only workspace can be read.
        """
        if self._unsaved:
            with suppress(SaveFailed):
                self.flush()

    def flush(self) -> None:
        """Write what waits in memory. Raises SaveFailed."""
        if self._unsaved:
            self._upgrade()
            with self.lock.held():
                written = self.table.append(self._unsaved.copy())
                del self._unsaved[: len(written)]
