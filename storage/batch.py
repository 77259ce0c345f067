"""One batch's folder, and the in-memory view that follows its tables."""

import threading
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from redraft.records import Decision, Run
from storage import parts
from storage.bulk import collector_paused
from storage.files import DamagedFile, Doc, Guard, StateFile, WriteLock, unguarded
from storage.job import JobLock
from storage.ledger import Entry
from storage.rubrics import RubricLog
from storage.seen import Seen
from storage.table import Address, Table
from storage.view import View


class Batch:
    def __init__(self, name: str, folder: Path, rubrics: RubricLog, guard: Guard = unguarded) -> None:
        """`guard` raises once the batch has been deleted. Every write passes it, inside its lock."""
        self.name = name
        self.rubrics = rubrics
        """The workspace's, for runs that were imported with no rubric of their own."""
        self.folder = folder
        self.job = StateFile(folder / "job.json", "empty", guard)
        self.job_lock = JobLock(folder, guard)
        self.labelling = StateFile(folder / "labelling.json", "empty", guard)
        self.reservations = StateFile(folder / "reservations.json", "afresh", guard)
        self.seen = Seen(folder, guard)
        self.intake_lock = WriteLock(folder / "intake.lock", guard)

        self._guard = guard
        self._texts = Table(folder / "texts")
        self._facts = Table(folder / "runs")
        self._decisions = Table(folder / "decisions")
        self._copies = Table(folder / "copies")
        # Two locks, so that a long import does not hold up reviewers.
        self._runs_lock = WriteLock(folder / "runs.lock", guard)
        self._decisions_lock = WriteLock(folder / "decisions.lock", guard)
        self._view_lock = threading.RLock()
        self._unreadable: set[Address] = set()
        self._read_before = False
        self._show(View(name, self._copies, self._unreadable))

    def _show(self, view: View) -> None:
        self.view, self.runs, self.ledger = view, view.runs, view.ledger

    @property
    def run_version(self) -> int:
        """Grows whenever a run changes."""
        return self.view.version

    @property
    def tables(self) -> tuple[Table, ...]:
        """Each after those that it points into."""
        return self._texts, self._facts, self.seen.table, self._copies, self._decisions

    @contextmanager
    def at_rest(self) -> Iterator[None]:
        """Holds off every writer of the tables."""
        with (
            self.intake_lock.held(),
            self._runs_lock.held(),
            self._decisions_lock.held(),
            self.seen.lock.held(),
        ):
            yield

    def refresh(self) -> None:
        with self._view_lock, collector_paused():
            salvages = self.view.salvages
            self._follow(self.view)
            if self._read_before and self.view.salvages > salvages:
                self._unreadable.clear()
                for table in self.tables:
                    table.damaged.clear()
                self.seen.rewind()
                self._rebuild()
            self._read_before = True

    def _follow(self, view: View) -> None:
        self._facts.follow(view.follow_run, view.bridge_gap)
        self._decisions.follow(view.follow_decision)

    def _rebuild(self) -> None:
        """Reads the facts again, without what has been found damaged since."""
        self._guard()
        with self._view_lock, collector_paused():
            view = View(self.name, self._copies, self._unreadable, self.view.version + 1)
            for table in (self._facts, self._decisions, self._copies):
                table.rewind()
            self._follow(view)
            self._show(view)

    def run(self, run_id: str) -> Run | None:
        """None too if its text turns out to be damaged, and the run then leaves the view."""
        if not (addresses := self.view.addresses.get(run_id)):
            return None
        try:
            if (run := parts.run_from(map(self._texts.get, addresses))).id == run_id:
                return run
        except (DamagedFile, LookupError, TypeError, ValueError):
            pass
        with self._view_lock:
            # Its neighbours go with it, or each of them would cost another reading.
            segments = {each.segment for each in addresses}
            near = (at for each in self.view.addresses.values() for at in each if at.segment in segments)
            self._unreadable.update(addresses, [at for at in near if not self._texts.holds(at)])
            self._rebuild()
        return None

    def decision(self, entry: Entry) -> Decision:
        try:
            doc = {key: value for key, value in self._decisions.get(entry.address).items() if key != "commit"}
            if "text" in doc:
                doc["text"] = self._copies.get(Address(*doc["text"]))["text"]
        except DamagedFile:
            self._rebuild()  # It was damaged after this process had read it.
            raise
        return Decision.model_validate(doc)

    def history(self, run_id: str, round_: int) -> list[Decision]:
        return [self.decision(entry) for entry in self.ledger.history.get((run_id, round_), ())]

    def damaged_files(self) -> list[Path]:
        """Of the tables, as far as they have been read."""
        return [path for table in self.tables for path in table.damaged_files()]

    def record_salvage(self, lost: Iterable[str]) -> None:
        """Takes these runs out for good, and has every process read the batch again."""
        with self._runs_lock.held():
            self._facts.append([{"salvaged": sorted(lost)}])

    def texts(self) -> Iterator[tuple[str, Doc]]:
        """Every stored part with its run's id, in one pass over the files."""
        return ((text["id"], text) for _, text in self._texts.scan() if "id" in text)

    def update(self, run_id: str, change: Callable[[Run], Run]) -> Run:
        """Applies `change` to the run as it stands inside the lock."""
        return self.update_many({run_id: change})[0]

    def update_many(self, changes: Mapping[str, Callable[[Run], Run]]) -> list[Run]:
        """As `update`, for several runs at the price of one write."""
        with self._runs_lock.held():
            self.refresh()
            pairs = []
            for run_id, change in changes.items():
                stored = self.run(run_id)
                if stored is None:
                    raise KeyError(run_id)
                pairs.append((change(stored), stored))
            self._write_parts([parts.part_of(run, stored) for run, stored in pairs if run != stored], {})
            self.refresh()
            return [run for run, _ in pairs]

    @contextmanager
    def importing(self) -> Iterator["Import"]:
        """Nothing that is added becomes visible unless the block ends without an error."""
        with self._runs_lock.held():
            self.refresh()
            pending = Import(self)
            yield pending
            if pending.used:
                self._facts.append([{"committed": pending.mark["commit"]}])
            self.refresh()

    def _write_parts(self, written: Sequence[parts.Part], mark: Doc) -> None:
        # Text first: a fact never points at something that is not there.
        addresses = self._texts.append(part.text for part in written)
        # A whole run is never joined to what is left of a lost one.
        self._facts.append(
            ({"part": "anew"} if part.fact["run"] in self.view.lost else {}) | part.fact | mark | {"text": at}
            for part, at in zip(written, addresses, strict=True)
        )

    def _write_decisions(self, decisions: Iterable[Decision], mark: Doc) -> None:
        """A decision's text goes first, to a table of its own, so that start-up need not read it."""
        docs = [decision.plain() | mark for decision in decisions]
        if bulky := [doc for doc in docs if "text" in doc]:
            addresses = self._copies.append({"decision": doc["id"], "text": doc["text"]} for doc in bulky)
            for doc, address in zip(bulky, addresses, strict=True):
                doc["text"] = address
        self._decisions.append(docs)

    @contextmanager
    def deciding(self) -> Iterator[Callable[[Decision], None]]:
        """Holds the decisions' lock with the view up to date, and gives the function that stores one."""

        def store(decision: Decision) -> None:
            if decision.id not in self.ledger.ids:
                self._write_decisions([decision], {})
                self.refresh()

        self.seen.save()
        with self._decisions_lock.held():
            self.refresh()
            yield store


class Import:
    """Runs and decisions that become visible together, through a commit record written last."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self.mark = {"commit": uuid.uuid4().hex[:12]}
        self.used = False

    def add_runs(self, written: Sequence[parts.Part]) -> None:
        self._batch._write_parts(written, self.mark)
        self.used |= bool(written)

    def add_decisions(self, decisions: list[Decision]) -> None:
        with self._batch._decisions_lock.held():
            self._batch._write_decisions(decisions, self.mark)
        self.used |= bool(decisions)
