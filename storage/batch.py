"""Reads and writes one batch's folder, and keeps its in-memory view up to date."""

import threading
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from redraft.errors import RedraftError
from redraft.records import Decision, DecisionFacts, Run, content_id
from redraft.records.tags import Tags
from storage import erasing, run_parts
from storage.batch_tables import tables_in
from storage.batch_view import View
from storage.files import DamagedFile, Doc, Guard, StateFile, WriteLock, list_damaged_copies
from storage.format import FormatVersion
from storage.gc_pause import pause_gc
from storage.job_lock import JobLock
from storage.json_codec import encode, extend
from storage.ledger import Entry
from storage.rubrics import RubricLog
from storage.seen import SeenLog
from storage.sources import Sources, address_references, join_sources
from storage.table import Address
from storage.uploads import Uploads


class FolderMissing(DamagedFile):
    def __init__(self, name: str, folder: Path) -> None:
        super().__init__(folder)
        self.args = (f'The folder of the batch "{name}" is missing. Run `redraft doctor` for what to do.',)


class Batch:
    """One batch's tables, state files and locks, with an in-memory view of its runs and decisions."""

    def __init__(
        self,
        name: str,
        folder: Path,
        rubrics: RubricLog,
        format_: FormatVersion,
        listed: Guard,
        tags: Callable[[], Tags],
    ) -> None:
        """Open the batch without reading it.

        `listed` raises once the batch has been deleted. Every write passes it, inside its lock.
        """
        self.name = name
        self.rubrics = rubrics
        """The workspace's rubrics, for runs that were imported with no rubric of their own."""
        self.folder = folder
        self.tables = tables_in(folder, format_.is_current)
        self.sources = Sources(self.tables.sources)
        self.uploads = Uploads(folder / "uploads")
        self.job = StateFile(folder / "job.json", "empty", self._check_writable)
        self.job_lock = JobLock(folder, self._check_exists)
        self.labelling = StateFile(folder / "labelling.json", "empty", self._check_writable)
        self.critics = StateFile(folder / "critics.json", "empty", self._check_writable)
        self.critic_job = StateFile(folder / "critic-job.json", "afresh", self._check_writable)
        self.critic_job_lock = JobLock(folder, self._check_exists, "critic-running")
        self._tags = tags
        self.reservations = StateFile(folder / "reservations.json", "afresh", self._check_writable)
        self.seen = SeenLog(self.tables.seen, self._check_exists, format_.upgrade)
        self.intake_lock = WriteLock(folder / "intake.lock", self._check_exists)

        self._listed = listed
        self._format = format_
        # Two locks, so that a long import does not hold up reviewers.
        self._runs_lock = WriteLock(folder / "runs.lock", self._check_exists)
        self._decisions_lock = WriteLock(folder / "decisions.lock", self._check_exists)
        self._view_lock = threading.RLock()
        self._unreadable: set[Address] = set()
        self._read_before = False
        self._set_view(View(name, self.tables.copies, self._unreadable))

    def _check_exists(self) -> None:
        self._listed()
        if not self.folder.is_dir():  # Taking a lock would make it again, and hide the loss.
            raise FolderMissing(self.name, self.folder)

    def _check_writable(self) -> None:
        self._format.upgrade()
        self._check_exists()

    def _set_view(self, view: View) -> None:
        self.view, self.runs, self.ledger = view, view.runs, view.ledger

    @property
    def run_version(self) -> int:
        """A number that grows whenever a run changes."""
        return self.view.version

    @property
    def audit_version(self) -> object:
        """A value that changes with the blind labels, and with the samples that say which are missing."""
        samples = repr(self.labelling.read().get("audits")) if self.ledger.blind else None
        return self.ledger.blind_version, samples

    @contextmanager
    def block_writers(self) -> Iterator[None]:
        """Hold every lock on the tables, so that nothing else writes to them."""
        with (
            self.intake_lock.held(),
            self._runs_lock.held(),
            self._decisions_lock.held(),
            self.seen.lock.held(),
        ):
            yield

    def refresh(self) -> None:
        """Bring the view up to date with what any process has stored."""
        with self._view_lock, pause_gc():
            rewrites = self.view.rewrites
            self._read_new_records(self.view)
            if self._read_before and self.view.rewrites > rewrites:
                self._unreadable.clear()
                for table in self.tables:
                    table.forget_damage()
                self.seen.rewind()
                self.sources.rewind()
                self._rebuild()
            self._read_before = True

    def _read_new_records(self, view: View) -> None:
        self.tables.runs.follow(view.follow_run, view.bridge_gap)
        self.tables.decisions.follow(view.follow_decision)

    def _rebuild(self) -> None:
        """Read the facts again, without what has been found damaged since."""
        self._listed()
        with self._view_lock, pause_gc():
            view = View(self.name, self.tables.copies, self._unreadable, self.view.version + 1)
            self.tables.runs.rewind()
            self.tables.decisions.rewind()
            self._read_new_records(view)
            self._set_view(view)

    def run(self, run_id: str) -> Run | None:
        """Return the run. It is None too if its text turns out to be damaged, and then leaves the view."""
        if not (addresses := self.view.addresses.get(run_id)):
            return None
        if run := self._read_run(run_id, addresses):
            return run
        with self._view_lock:
            # Drop the other unreadable runs in these files too, or each would cost another rebuild.
            segments = {each.segment for each in addresses}
            for other, own in self.view.addresses.items():
                if own[0].segment in segments and not self._read_run(other, own):
                    self._unreadable.update(own)
            self._unreadable.update(addresses)
            self._rebuild()
        return None

    def _read_run(self, run_id: str, addresses: Iterable[Address]) -> Run | None:
        with suppress(DamagedFile, LookupError, TypeError, ValueError):
            texts = (self.tables.texts.get(each, "id", run_id) for each in addresses)
            return run_parts.run_from(join_sources(each, self.sources.read) for each in texts)
        return None

    def decision(self, entry: Entry) -> Decision:
        facts = entry.facts
        try:
            stored = self.tables.decisions.get(entry.address, "id", facts.id)
            doc = {key: value for key, value in stored.items() if key != "commit"}
            if "text" in doc:
                doc["text"] = self.tables.copies.get(Address(*doc["text"]), "decision", facts.id)["text"]
        except DamagedFile:
            self._rebuild()  # It was damaged after this process had read it.
            raise
        if "tags" in doc or "note" in doc:
            doc["tags"] = self.tags_of(doc)
        return Decision.model_validate(
            doc | {"blind": facts.blind, "random": facts.random, "sample": facts.sample, "seed": facts.seed}
        )

    def tag_key(self, decision_id: str) -> str:
        return content_id(self.folder.name, decision_id)

    def tags_of(self, decision: Doc) -> tuple[str, ...]:
        """Return a stored decision's tags as they are now called, with any that its note was put under."""
        tags = self._tags()
        confirmed = tags.from_notes.get(self.tag_key(decision["id"]), ()) if tags.from_notes else ()
        return tags.resolve(given) if (given := (*decision.get("tags", ()), *confirmed)) else ()

    def history(self, run_id: str, round_: int) -> list[Decision]:
        return [self.decision(entry) for entry in self.ledger.history.get((run_id, round_), ())]

    def damaged_files(self) -> list[Path]:
        """Return the tables' damaged files, as far as they have been read."""
        paths = [path for table in self.tables for path in table.damaged_files()]
        return [self.folder] if paths and not self.folder.is_dir() else paths

    def texts(self) -> Iterator[tuple[str, Doc]]:
        """Yield every stored part with its run's id, in one pass over the files."""
        return ((text["id"], text) for _, text in self.tables.texts.scan())

    @contextmanager
    def _writing_runs(self, read_back: bool = True) -> Iterator[None]:
        """Hold the runs' lock with the view up to date, and with no deletion left half done."""
        self._format.upgrade()
        with self._runs_lock.held():
            self.refresh()
            self._erase(self.view.unerased)
            yield
            if read_back:
                self.refresh()

    def _erase(self, run_ids: Iterable[str]) -> None:
        if erased := sorted(run_ids):
            with self._decisions_lock.held():
                erasing.erase_runs(self.tables, set(erased))
            erasing.erase_uploads(self.tables, self.uploads)
            self.tables.runs.append([{"erased": erased}])
            self.refresh()

    def delete_run(self, run_id: str, by: str, time: str) -> None:
        """Remove the run for good. It is gone for every process at once, and any writer finishes the work."""
        with self._writing_runs():
            self.tables.runs.append([{"deleting": run_id, "by": by, "time": time}])
            self.refresh()
            self._erase([run_id])

    def record_salvage(self, lost: Iterable[str], lost_texts: Iterable[str]) -> None:
        """Write off these runs and decisions' texts, and have every process read the batch again."""
        with self._writing_runs():
            self.tables.runs.append([{"salvaged": sorted(lost), "texts": sorted(lost_texts)}])
            self._erase(self.view.deleted)  # A backup may have brought their records back.

    def reclaim(self) -> int:
        """Erase what interrupted imports and deletions have left, and return the imports' record count."""
        with self._writing_runs():
            return self._reclaim()

    def _reclaim(self) -> int:
        # After damage, the commit record may be all that is missing.
        if self.tables.runs.damaged or list_damaged_copies(self.tables.runs.folder):
            return 0
        with self._decisions_lock.held():
            erased = erasing.erase_uncommitted(self.tables, self.view.is_uncommitted)
        erasing.erase_uploads(self.tables, self.uploads)
        if erased:
            self.tables.runs.append([{"erased": []}])
            self.refresh()
        return erased

    def has_uncommitted_import(self) -> bool:
        """Return whether an import has written records and not committed them, as far as is quick to see."""
        newest = (table.last() for table in (self.tables.sources, self.tables.texts))
        return self.view.has_uncommitted or any(doc and self.view.is_uncommitted(doc) for doc in newest)

    def update(self, run_id: str, change: Callable[[Run], Run]) -> Run:
        """Apply `change` to the run as it stands inside the lock, and return the result."""
        return self.update_many({run_id: change})[0]

    def update_many(self, changes: Mapping[str, Callable[[Run], Run]]) -> list[Run]:
        """Update several runs as `update` does, with a single write."""
        with self._writing_runs():
            pairs = []
            for run_id, change in changes.items():
                if (stored := self.run(run_id)) is None:
                    raise RedraftError(f'The run "{run_id}" of "{self.name}" was deleted, or is damaged.')
                pairs.append((change(stored), stored))
            self._write_parts([run_parts.part_of(run, stored) for run, stored in pairs if run != stored], {})
            return [run for run, _ in pairs]

    @contextmanager
    def importing(self, read_back: bool = True) -> Iterator["PendingImport"]:
        """Yield an import, of which nothing becomes visible, or stays, if the block raises.

        Without `read_back`, the view gains it at the next `refresh`, which a command never has to pay for.
        """
        with self._writing_runs(read_back):
            if self.has_uncommitted_import():
                self._reclaim()
            pending = PendingImport(self)
            try:
                yield pending
            except BaseException:
                with suppress(RedraftError, OSError):  # The next import tries again.
                    self.refresh()
                    self._reclaim()
                raise
            if pending.used:
                self.tables.runs.append([{"committed": pending.mark["commit"]}])
            if pending.has_uploads:  # A run that was already there keeps the file that it first came in.
                erasing.erase_uploads(self.tables, self.uploads)

    def _write_parts(self, written: Sequence[run_parts.Part], mark: Doc) -> None:
        # Sources, then text: a record never points at something that is not there.
        places = self.sources.store(
            {name: part.sources for part in written for name in part.references}, mark
        )
        marked = encode(mark)
        addresses = self.tables.texts.append(
            extend(address_references(part.text, part.references, places), marked) for part in written
        )
        # A whole run is never joined to what is left of a lost one.
        self.tables.runs.append(
            ({"part": "anew"} if part.fact["run"] in self.view.lost else {}) | part.fact | mark | {"text": at}
            for part, at in zip(written, addresses, strict=True)
        )

    def _write_decisions(self, decisions: Iterable[Decision], mark: Doc) -> None:
        """Store the decisions. A text goes first, to a table of its own, so that facts stay small."""
        docs = [decision.plain() | mark for decision in decisions]
        with_text = [doc for doc in docs if "text" in doc]
        addresses = self.tables.copies.append(
            {"decision": doc["id"], "run": doc["run"], "text": doc["text"]} | mark for doc in with_text
        )
        for doc, address in zip(with_text, addresses, strict=True):
            doc["text"] = address
        self.tables.decisions.append(docs)

    @contextmanager
    def _writing_decisions(self) -> Iterator[None]:
        self._format.upgrade()
        with self._decisions_lock.held():
            self.refresh()
            yield
            self.refresh()

    @contextmanager
    def deciding(self) -> Iterator[Callable[[Decision], None]]:
        """Hold the decisions' lock with the view up to date, and yield the function that stores one."""

        def store(decision: Decision) -> None:
            if decision.run in self.view.deleted:
                raise RedraftError(f'The run "{decision.run}" has just been deleted.')
            if decision.id not in self.ledger.ids:
                self._write_decisions([decision], {})
                self.refresh()

        self.seen.save()
        with self._writing_decisions():
            yield store

    def unblind(self, labels: Iterable[DecisionFacts]) -> None:
        """Record that these answers were not blind after all. They stay, as sighted ones."""
        with self._writing_decisions():
            self.tables.decisions.append({"unblinds": e.id, "run": e.run, "round": e.round} for e in labels)


class PendingImport:
    """Runs and decisions that become visible together, through a commit record written last."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self.mark = {"commit": uuid.uuid4().hex[:12]}
        self.used = self.has_uploads = False

    def add_upload(self, data: bytes) -> None:
        self._batch.uploads.add(data)
        self.has_uploads = True

    def add_runs(self, written: Sequence[run_parts.Part]) -> None:
        self._batch._write_parts(written, self.mark)
        self.used |= bool(written)

    def add_decisions(
        self, decisions: list[Decision], admit: Callable[[Decision], bool] = lambda _: True
    ) -> list[Decision]:
        """Add those that `admit` passes inside the decisions' lock, and return them."""
        if not decisions:
            return []
        with self._batch._decisions_lock.held():
            self._batch.refresh()
            admitted = list(filter(admit, decisions))
            self._batch._write_decisions(admitted, self.mark)
        self.used |= bool(admitted)
        return admitted
