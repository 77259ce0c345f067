"""A batch's small facts in memory. It leaves out whatever has lost a record that it depends on."""

from redraft.records import RunFacts
from storage import parts
from storage.files import Doc
from storage.ledger import Ledger
from storage.table import Address, Table


class View:
    def __init__(self, name: str, copies: Table, unreadable: set[Address], version: int = 0) -> None:
        self.runs: dict[str, RunFacts] = {}
        self.addresses: dict[str, tuple[Address, ...]] = {}
        self.ledger = Ledger()
        self.version = version
        self.lost: set[str] = set()
        """The runs that cannot be put together."""
        self.written_off: set[str] = set()
        """Those of them that a salvage has recorded."""
        self.salvages = 0
        self.stranded: dict[str, list[tuple[Address, Doc]]] = {}
        """Decisions whose draft or text is not there, by run."""
        self._name = name
        self._copies = copies
        self._unreadable = unreadable
        self._committed: set[str] = set()
        self._open_import: str | None = None
        self._uncommitted_runs: dict[str, list[tuple[RunFacts, Address, str | None]]] = {}
        self._uncommitted_decisions: dict[str, list[tuple[Address, Doc]]] = {}

    def follow_run(self, _: Address, fact: Doc) -> None:
        self._open_import = fact.get("commit")
        if "committed" in fact:
            self._commit(fact["committed"])
        elif "salvaged" in fact:
            self.salvages += 1
            self.written_off.update(fact["salvaged"])
            for run_id in fact["salvaged"]:
                self._lose(run_id)
        else:
            # Made compact at once: a whole import waits for its commit record.
            part = parts.facts_from(self._name, fact), Address(*fact["text"]), fact.get("part")
            if self._waits(fact):
                self._uncommitted_runs.setdefault(fact["commit"], []).append(part)
            else:
                self._add_part(*part)

    def bridge_gap(self) -> None:
        """The damaged file probably held the commit record, for want of which a whole import would vanish."""
        if self._open_import:
            self._commit(self._open_import)

    def _commit(self, mark: str) -> None:
        self._committed.add(mark)
        for part in self._uncommitted_runs.pop(mark, ()):
            self._add_part(*part)
        for address, doc in self._uncommitted_decisions.pop(mark, ()):
            self.follow_decision(address, doc)

    def _add_part(self, part: RunFacts, text: Address, kind: str | None) -> None:
        earlier = None if kind == "anew" else self.runs.get(part.id)
        if text in self._unreadable or (kind == "later" and earlier is None):
            self._lose(part.id)
            return
        self.addresses[part.id] = (*self.addresses[part.id], text) if earlier else (text,)
        self.runs[part.id] = parts.joined(earlier, part)
        self.version += 1
        if self.lost:
            self.lost.discard(part.id)
            self.written_off.discard(part.id)
        for address, doc in self.stranded.pop(part.id, ()):
            self.follow_decision(address, doc)

    def _lose(self, run_id: str) -> None:
        self.lost.add(run_id)
        self.runs.pop(run_id, None)
        self.addresses.pop(run_id, None)
        self.version += 1

    def follow_decision(self, address: Address, doc: Doc) -> None:
        if self._waits(doc):
            self._uncommitted_decisions.setdefault(doc["commit"], []).append((address, doc))
        elif self._has_draft(doc) and ("text" not in doc or self._copies.holds(Address(*doc["text"]))):
            self.ledger.add(address, doc)
        else:
            self.stranded.setdefault(doc["run"], []).append((address, doc))

    def _has_draft(self, doc: Doc) -> bool:
        if run := self.runs.get(doc["run"]):
            for round_ in run.rounds:  # Not `any`, whose generator shows in the time to open.
                if round_.number == doc["round"]:
                    return True
        return False

    def _waits(self, doc: Doc) -> bool:
        return "commit" in doc and doc["commit"] not in self._committed
