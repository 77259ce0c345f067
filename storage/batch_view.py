"""Keeps a batch's facts in memory, leaving out whatever has lost a record that it depends on."""

from redraft.records import RunFacts
from storage import run_parts
from storage.files import Doc
from storage.ledger import Ledger
from storage.table import Address, Table


class View:
    """The facts of a batch's runs and decisions, built by reading its tables in order."""

    def __init__(self, name: str, copies: Table, unreadable: set[Address], version: int = 0) -> None:
        self.runs: dict[str, RunFacts] = {}
        self.addresses: dict[str, tuple[Address, ...]] = {}
        self.ledger = Ledger()
        self.version = version
        self.lost: set[str] = set()
        """The runs that cannot be put together."""
        self.written_off: set[str] = set()
        """Those of them that a salvage has recorded."""
        self.lost_texts: set[str] = set()
        """The decisions whose text a salvage has written off."""
        self.deleted: dict[str, Doc] = {}
        """The record of each run's deletion, with who made it and when, until its id is used again."""
        self.unerased: set[str] = set()
        """The deleted runs whose records may still be in the files."""
        self.rewrites = 0
        """Grows with each salvage and deletion, after which a view that was already open is out of date."""
        self.stranded: dict[str, list[tuple[Address, Doc]]] = {}
        """Decisions whose draft or text is not there, by run."""
        self.committed: set[str] = set()
        """The marks of the imports that are whole."""
        self._name = name
        self._copies = copies
        self._unreadable = unreadable
        self._open_import: str | None = None
        self._uncommitted_runs: dict[str, list[tuple[RunFacts, Address, str | None]]] = {}
        self._uncommitted_decisions: dict[str, list[tuple[Address, Doc]]] = {}

    @property
    def has_uncommitted(self) -> bool:
        return bool(self._uncommitted_runs or self._uncommitted_decisions)

    def follow_run(self, _: Address, fact: Doc) -> None:
        """Apply one record of the runs table."""
        self._open_import = fact.get("commit")
        if "committed" in fact:
            self._commit(fact["committed"])
        elif "salvaged" in fact:
            self.rewrites += 1
            self.written_off.update(fact["salvaged"])
            self.lost_texts.update(fact.get("texts", ()))
            for run_id in fact["salvaged"]:
                self._mark_lost(run_id)
        elif "deleting" in fact:
            self._delete(fact["deleting"], fact)
        elif "erased" in fact:
            self.rewrites += 1
            self.unerased.difference_update(fact["erased"])
        else:
            # Made compact at once: a whole import waits for its commit record.
            part = run_parts.facts_from(self._name, fact), Address(*fact["text"]), fact.get("part")
            if self.is_uncommitted(fact):
                self._uncommitted_runs.setdefault(fact["commit"], []).append(part)
            else:
                self._add_part(*part)

    def bridge_gap(self) -> None:
        """Commit the open import at a damaged record.

        The damage probably hit its commit record, and the whole import would otherwise vanish.
        """
        if self._open_import:
            self._commit(self._open_import)

    def _commit(self, mark: str) -> None:
        self.committed.add(mark)
        for part in self._uncommitted_runs.pop(mark, ()):
            self._add_part(*part)
        for address, doc in self._uncommitted_decisions.pop(mark, ()):
            self.follow_decision(address, doc)

    def _add_part(self, part: RunFacts, text: Address, kind: str | None) -> None:
        earlier = None if kind == "anew" else self.runs.get(part.id)
        if text in self._unreadable or (kind == "later" and earlier is None):
            self._mark_lost(part.id)
            return
        self.addresses[part.id] = (*self.addresses[part.id], text) if earlier else (text,)
        self.runs[part.id] = run_parts.merge_facts(earlier, part)
        self.version += 1
        for round_ in part.rounds:
            if round_.reassessed and round_.parent is not None:
                self.ledger.reassess(part.id, round_.parent, round_.number)
        if self.lost or self.deleted:
            self.lost.discard(part.id)
            self.written_off.discard(part.id)
            self.deleted.pop(part.id, None)
        for address, doc in self.stranded.pop(part.id, ()):
            self.follow_decision(address, doc)

    def _mark_lost(self, run_id: str) -> None:
        self.lost.add(run_id)
        self.runs.pop(run_id, None)
        self.addresses.pop(run_id, None)
        self.version += 1

    def _delete(self, run_id: str, record: Doc) -> None:
        self._mark_lost(run_id)
        self.lost.discard(run_id)
        self.written_off.discard(run_id)
        self.deleted[run_id] = record
        self.unerased.add(run_id)
        self.rewrites += 1

    def follow_decision(self, address: Address, doc: Doc) -> None:
        """Add a decision to the ledger, or hold it until its import, its draft and its text are there."""
        if self.is_uncommitted(doc):
            self._uncommitted_decisions.setdefault(doc["commit"], []).append((address, doc))
        elif self._has_draft(doc) and self.has_text(doc):
            self.ledger.add(address, doc)
        else:
            self.stranded.setdefault(doc["run"], []).append((address, doc))

    def _has_draft(self, doc: Doc) -> bool:
        if run := self.runs.get(doc["run"]):
            for round_ in run.rounds:  # Not `any`, whose generator shows in the time to open.
                if round_.number == doc["round"]:
                    return True
        return False

    def has_text(self, decision: Doc) -> bool:
        """Return whether the address of the decision's text, if it has any, holds that very text."""
        if "text" not in decision:
            return True
        address = Address(*decision["text"])
        found = self._copies.find(address, "decision", decision["id"]) is not None
        if not (found or decision["id"] in self.lost_texts or decision["run"] in self.deleted):
            self._copies.damaged.add(address.segment)
        return found

    def is_uncommitted(self, doc: Doc) -> bool:
        """Return whether the record belongs to an import that has no commit record."""
        return "commit" in doc and doc["commit"] not in self.committed
