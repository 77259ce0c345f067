"""One batch's folder, and the in-memory view that follows its tables."""

import threading
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from redraft.records import Decision, Run, RunFacts
from storage import parts
from storage.bulk import collector_paused
from storage.files import Doc, StateFile, WriteLock
from storage.job import JobLock
from storage.ledger import Entry, Ledger
from storage.rubrics import RubricLog
from storage.seen import Seen
from storage.table import Address, Table


class Batch:
    def __init__(self, name: str, folder: Path, rubrics: RubricLog) -> None:
        self.name = name
        self.rubrics = rubrics
        """The workspace's, for runs that were imported with no rubric of their own."""
        self.folder = folder
        self.runs: dict[str, RunFacts] = {}
        self.ledger = Ledger()
        self.run_version = 0
        """Grows whenever a run changes."""
        self.job = StateFile(folder / "job.json")
        self.job_lock = JobLock(folder)
        self.labelling = StateFile(folder / "labelling.json")
        self.reservations = StateFile(folder / "reservations.json")
        self.seen = Seen(folder)
        self.intake_lock = WriteLock(folder / "intake.lock")

        self._texts = Table(folder / "texts")
        self._facts = Table(folder / "runs")
        self._decisions = Table(folder / "decisions")
        self._copies = Table(folder / "copies")
        # Two locks, so that a long import does not hold up reviewers.
        self._runs_lock = WriteLock(folder / "runs.lock")
        self._decisions_lock = WriteLock(folder / "decisions.lock")
        self._view_lock = threading.RLock()
        self._addresses: dict[str, tuple[Address, ...]] = {}
        self._committed: set[str] = set()
        self._uncommitted_runs: dict[str, list[tuple[RunFacts, Address]]] = {}
        self._uncommitted_decisions: dict[str, list[tuple[Address, Doc]]] = {}

    @property
    def tables(self) -> tuple[Table, ...]:
        return self._texts, self._facts, self.seen.table, self._copies, self._decisions

    def refresh(self) -> None:
        with self._view_lock, collector_paused():
            for _, fact in self._facts.tail():
                self._follow_run(fact)
            for address, doc in self._decisions.tail():
                self._follow_decision(address, doc)

    def _follow_run(self, fact: Doc) -> None:
        if "committed" in fact:
            self._committed.add(fact["committed"])
            for part, text in self._uncommitted_runs.pop(fact["committed"], ()):
                self._add_part(part, text)
            for address, doc in self._uncommitted_decisions.pop(fact["committed"], ()):
                self._follow_decision(address, doc)
            return
        # Made compact at once: a whole import waits for its commit record.
        part, text = parts.facts_from(self.name, fact), Address(*fact["text"])
        if self._waits(fact):
            self._uncommitted_runs.setdefault(fact["commit"], []).append((part, text))
        else:
            self._add_part(part, text)

    def _add_part(self, part: RunFacts, text: Address) -> None:
        self._addresses[part.id] = (*self._addresses.get(part.id, ()), text)
        self.runs[part.id] = parts.joined(self.runs.get(part.id), part)
        self.run_version += 1

    def _follow_decision(self, address: Address, doc: Doc) -> None:
        if self._waits(doc):
            self._uncommitted_decisions.setdefault(doc["commit"], []).append((address, doc))
        else:
            self.ledger.add(address, doc)

    def _waits(self, doc: Doc) -> bool:
        return "commit" in doc and doc["commit"] not in self._committed

    def run(self, run_id: str) -> Run | None:
        addresses = self._addresses.get(run_id)
        return parts.run_from(map(self._texts.get, addresses)) if addresses else None

    def decision(self, entry: Entry) -> Decision:
        doc = {key: value for key, value in self._decisions.get(entry.address).items() if key != "commit"}
        if "text" in doc:
            doc["text"] = self._copies.get(Address(*doc["text"]))["text"]
        return Decision.model_validate(doc)

    def history(self, run_id: str, round_: int) -> list[Decision]:
        return [self.decision(entry) for entry in self.ledger.history.get((run_id, round_), ())]

    def texts(self) -> Iterator[tuple[str, Doc]]:
        """Every stored part with its run's id, in one pass over the files."""
        return ((text["id"], text) for _, text in self._texts.scan())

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
            self._write_parts([(run, stored) for run, stored in pairs if run != stored], {})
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

    def _write_parts(self, changes: Iterable[tuple[Run, Run | None]], mark: Doc) -> None:
        facts: list[Doc] = []

        def texts() -> Iterator[Doc]:
            for run, stored in changes:
                text = parts.text_of(run, stored)
                facts.append(parts.fact_of(run, text) | mark)
                yield text

        # Text first: a fact never points at something that is not there.
        addresses = self._texts.append(texts())
        self._facts.append(fact | {"text": at} for fact, at in zip(facts, addresses, strict=True))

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

        with self._decisions_lock.held():
            self.refresh()
            yield store


class Import:
    """Runs and decisions that become visible together, through a commit record written last."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self.mark = {"commit": uuid.uuid4().hex[:12]}
        self.used = False

    def add_runs(self, changes: list[tuple[Run, Run | None]]) -> None:
        """Each run beside what is stored of it."""
        self._batch._write_parts(changes, self.mark)
        self.used |= bool(changes)

    def add_decisions(self, decisions: list[Decision]) -> None:
        with self._batch._decisions_lock.held():
            self._batch._write_decisions(decisions, self.mark)
        self.used |= bool(decisions)
