"""Works out which decisions are in force, from the order in which they were stored, never from clocks."""

from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

from redraft.records import DecisionFacts, Question, RunFacts
from redraft.records.decision import DRAFT_QUESTIONS, REMARKS
from storage.files import Doc
from storage.run_parts import intern_word
from storage.table import Address

Draft = tuple[str, int]
"""A run's id and a round."""


class Entry(NamedTuple):
    """One decision in the ledger: its facts, its address, and the decision that it undoes or replaces."""

    facts: DecisionFacts
    address: Address
    undoes: str | None
    replaces: str | None = None
    """The earlier answer of the same person, who may have given it under another name."""


class Ledger:
    """An in-memory index of a batch's decisions, by draft.

    What people say of a draft itself is filed under the round of that draft's latest assessment.
    """

    def __init__(self) -> None:
        self.ids: set[str] = set()
        self.history: dict[Draft, tuple[Entry, ...]] = {}
        """Every decision on a draft, oldest first."""
        self.verdicts: dict[Draft, tuple[DecisionFacts, ...]] = {}
        """Each reviewer's verdict decision in force, and the latest adjudication."""
        self.blind: dict[Draft, tuple[DecisionFacts, ...]] = {}
        """Each reviewer's first blind pass or fail that was not undone."""
        self.blind_version = 0
        """Grows whenever a blind label, or the adjudication of one, may have changed."""
        self.decided: dict[tuple[str, Question], dict[Draft, None]] = {}
        """The drafts on which a reviewer has answered a question, the latest last."""
        self.copies: dict[Draft, Entry] = {}
        """The latest decision in force on the copy, whoever made it."""
        self.version = 0
        """Grows with every change."""
        self._reassessed: dict[Draft, int] = {}

    def latest(self, run: str, round_: int) -> Draft:
        """Return the round in which this round's draft was last assessed."""
        while (run, round_) in self._reassessed:
            round_ = self._reassessed[run, round_]
        return run, round_

    def copy_of(self, run: RunFacts) -> Entry | None:
        """Return the decision in force on the run's copy. A further round reopens the question."""
        return self.copies.get((run.id, run.rounds[-1].number)) if run.rounds else None

    def reassess(self, run: str, earlier: int, later: int) -> None:
        """Note that a later round holds an earlier one's draft, and take the labels along."""
        if (old := self.latest(run, earlier))[1] >= later:
            return
        self._reassessed[old] = later
        if moved := [each for each in self.history.get(old, ()) if each.facts.question in DRAFT_QUESTIONS]:
            self._set_history(old, (each for each in self.history[old] if each not in moved), moved)
            self._set_history((run, later), (*self.history.get((run, later), ()), *moved), moved)

    def add(self, address: Address, doc: Doc) -> None:
        if "unblinds" in doc:
            self._unblind(self.latest(doc["run"], doc["round"]), doc["unblinds"])
            return
        facts = DecisionFacts(
            id=doc["id"],
            run=doc["run"],
            round=doc["round"],
            reviewer=intern_word(doc["reviewer"]),
            action=intern_word(doc["action"]),
            verdict=intern_word(doc.get("verdict")),
            question=intern_word(doc.get("question", "verdict")),
            score=doc.get("score"),
            blind=doc.get("blind", False),
            random=doc.get("random", False),
            model_labelled=doc.get("model_labelled", False),
            finding=doc.get("finding"),
            sample=intern_word(doc.get("sample")),
            seed=doc.get("seed"),
            imported="commit" in doc,
        )
        if facts.id in self.ids:
            return
        self.ids.add(facts.id)
        draft = (facts.run, facts.round)
        if self._reassessed and facts.question in DRAFT_QUESTIONS:
            draft = self.latest(*draft)
        if facts.action == "undo":
            entry = Entry(facts, address, doc["supersedes"])
        else:
            entry = Entry(
                facts, address, None, doc.get("supersedes") if facts.question in DRAFT_QUESTIONS else None
            )
        self._set_history(draft, (*self.history.get(draft, ()), entry), [entry])

    def _unblind(self, draft: Draft, decision: str) -> None:
        history = self.history.get(draft, ())
        if was := next((each for each in history if each.facts.id == decision), None):
            now = was._replace(facts=was.facts._replace(blind=False, random=False, sample=None, seed=None))
            self._set_history(draft, (now if each is was else each for each in history), [was])

    def _set_history(self, draft: Draft, history: Iterable[Entry], changed: list[Entry]) -> None:
        """Replace the draft's history, and bring up to date whatever the `changed` entries bear on."""
        # An import's decisions arrive with its commit record, perhaps after others that were stored later.
        self.history[draft] = tuple(sorted(history, key=attrgetter("address")))
        entries = self.in_force(*draft)
        facts_in_force = [each.facts for each in entries]
        if copies := [each for each in entries if each.facts.question == "copy"]:
            self.copies[draft] = copies[-1]
        else:
            self.copies.pop(draft, None)
        adjudications = [each for each in facts_in_force if each.question == "adjudication" and each.verdict]
        self.verdicts[draft] = (
            *(each for each in facts_in_force if each.question == "verdict"),
            *adjudications[-1:],
        )
        for facts, _, undoes, _ in changed:
            if facts.blind or undoes:
                self.blind[draft] = self._first_blind_labels(draft)
            if draft in self.blind and (facts.blind or undoes or facts.question == "adjudication"):
                self.blind_version += 1
            decided = self.decided.setdefault((facts.reviewer, facts.question), {})
            decided.pop(draft, None)
            if any(
                (each.reviewer, each.question) == (facts.reviewer, facts.question) for each in facts_in_force
            ):
                decided[draft] = None
        self.version += 1

    def _first_blind_labels(self, draft: Draft) -> tuple[DecisionFacts, ...]:
        undone = {entry.undoes for entry in self.history[draft]}
        labels = (each.facts for each in reversed(self.history[draft]) if each.facts.id not in undone)
        return tuple({each.reviewer: each for each in labels if each.blind and each.verdict}.values())

    def in_force(self, run: str, round_: int) -> list[Entry]:
        """Return each reviewer's latest answer to each question, oldest first. An undo restores the last."""
        history = self.history.get((run, round_), ())
        undone = {entry.undoes for entry in history}
        latest = {
            entry.facts.slot: at
            for at, entry in enumerate(history)
            if entry.undoes is None and entry.facts.id not in undone and entry.facts.question not in REMARKS
        }
        replaced = {entry.replaces for entry in history if entry.facts.id not in undone}
        return [history[at] for at in sorted(latest.values()) if history[at].facts.id not in replaced]
