"""Which decisions are in force, from the order in which they were stored. Clocks order nothing."""

from typing import NamedTuple

from redraft.records import DecisionFacts, Question
from storage.files import Doc
from storage.parts import shared
from storage.table import Address


class Entry(NamedTuple):
    facts: DecisionFacts
    address: Address
    undoes: str | None


class Ledger:
    def __init__(self) -> None:
        self.ids: set[str] = set()
        self.history: dict[tuple[str, int], tuple[Entry, ...]] = {}
        """Every decision on a draft, by run and round, oldest first."""
        self.verdicts: dict[tuple[str, int], tuple[DecisionFacts, ...]] = {}
        """Each reviewer's verdict decision in force, and the latest adjudication."""
        self.blind: dict[tuple[str, int], tuple[DecisionFacts, ...]] = {}
        """Each reviewer's first blind pass or fail that was not undone."""
        self.blind_version = 0
        """Grows whenever a blind label, or the adjudication of one, may have changed."""
        self.decided: dict[tuple[str, Question], dict[tuple[str, int], None]] = {}
        """The drafts on which a reviewer has answered a question, the latest last."""
        self.copies: dict[tuple[str, int], Entry] = {}
        """The latest decision in force on the copy, whoever made it."""

    def add(self, address: Address, doc: Doc) -> None:
        facts = DecisionFacts(
            id=doc["id"],
            run=doc["run"],
            round=doc["round"],
            reviewer=shared(doc["reviewer"]),
            action=shared(doc["action"]),
            verdict=shared(doc.get("verdict")),
            question=shared(doc.get("question", "verdict")),
            score=doc.get("score"),
            blind=doc.get("blind", False),
            random=doc.get("random", False),
            model_labelled=doc.get("model_labelled", False),
            finding=doc.get("finding"),
            sample=shared(doc.get("sample")),
        )
        if facts.id in self.ids:
            return
        self.ids.add(facts.id)
        draft = (facts.run, facts.round)
        entry = Entry(facts, address, doc["supersedes"] if facts.action == "undo" else None)
        self.history[draft] = (*self.history.get(draft, ()), entry)

        entries = self.in_force(*draft)
        standing = [each.facts for each in entries]
        if copies := [each for each in entries if each.facts.question == "copy"]:
            self.copies[draft] = copies[-1]
        else:
            self.copies.pop(draft, None)
        rulings = [each for each in standing if each.question == "adjudication" and each.verdict]
        self.verdicts[draft] = (*(each for each in standing if each.question == "verdict"), *rulings[-1:])
        if facts.blind or entry.undoes:
            self.blind[draft] = self._first_blind(draft)
        if draft in self.blind and (facts.blind or entry.undoes or facts.question == "adjudication"):
            self.blind_version += 1
        decided = self.decided.setdefault((facts.reviewer, facts.question), {})
        decided.pop(draft, None)
        if any((each.reviewer, each.question) == (facts.reviewer, facts.question) for each in standing):
            decided[draft] = None

    def _first_blind(self, draft: tuple[str, int]) -> tuple[DecisionFacts, ...]:
        undone = {entry.undoes for entry in self.history[draft]}
        labels = (each.facts for each in reversed(self.history[draft]) if each.facts.id not in undone)
        return tuple({each.reviewer: each for each in labels if each.blind and each.verdict}.values())

    def in_force(self, run: str, round_: int) -> list[Entry]:
        """Each reviewer's latest answer to each question, oldest first. An undo restores the one before."""
        history = self.history.get((run, round_), ())
        undone = {entry.undoes for entry in history}
        latest = {
            entry.facts.slot: at
            for at, entry in enumerate(history)
            if entry.undoes is None and entry.facts.id not in undone
        }
        return [history[at] for at in sorted(latest.values())]
