"""What has been sent to each reviewer's browser. It decides whose labels can still be blind."""

import threading
from collections.abc import Iterable
from pathlib import Path

from storage.files import WriteLock
from storage.table import Table


class Seen:
    def __init__(self, folder: Path) -> None:
        self.table = Table(folder / "seen")
        self._lock = WriteLock(folder / "seen.lock")
        self._view_lock = threading.Lock()
        self._runs: dict[str, set[str]] = {}
        self._drafts: dict[tuple[str, str], set[int]] = {}

    def refresh(self) -> None:
        with self._view_lock:
            for _, doc in self.table.tail():
                self._runs.setdefault(doc["reviewer"], set()).update(doc["runs"])
                for run, round_ in doc["drafts"]:
                    self._drafts.setdefault((doc["reviewer"], run), set()).add(round_)

    def verdicts(self, reviewer: str, run: str) -> bool:
        return run in self._runs.get(reviewer, ())

    def drafts(self, reviewer: str, run: str) -> set[int]:
        """The rounds whose text was sent with no verdict."""
        return self._drafts.get((reviewer, run), set())

    def drafts_of(self, reviewer: str) -> list[tuple[str, int]]:
        """The latest first."""
        with self._view_lock:
            sent = reversed(self._drafts.items())
            return [(run, round_) for (name, run), rounds in sent if name == reviewer for round_ in rounds]

    def add(self, reviewer: str, runs: Iterable[str] = (), drafts: Iterable[tuple[str, int]] = ()) -> None:
        """Call it before sending: a crash in between then errs on the side of having seen."""
        self.refresh()
        new_runs = [run for run in runs if not self.verdicts(reviewer, run)]
        new_drafts = [[run, round_] for run, round_ in drafts if round_ not in self.drafts(reviewer, run)]
        if new_runs or new_drafts:
            with self._lock.held():
                self.table.append([{"reviewer": reviewer, "runs": new_runs, "drafts": new_drafts}])
            self.refresh()
