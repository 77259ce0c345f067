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
        """Each reviewer's verdict decision in force."""
        self.decided: dict[tuple[str, Question], dict[tuple[str, int], None]] = {}
        """The drafts on which a reviewer has answered a question, the latest last."""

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
        )
        if facts.id in self.ids:
            return
        self.ids.add(facts.id)
        draft = (facts.run, facts.round)
        entry = Entry(facts, address, doc["supersedes"] if facts.action == "undo" else None)
        self.history[draft] = (*self.history.get(draft, ()), entry)

        standing = [each.facts for each in self.in_force(*draft)]
        self.verdicts[draft] = tuple(each for each in standing if each.question == "verdict")
        decided = self.decided.setdefault((facts.reviewer, facts.question), {})
        decided.pop(draft, None)
        if any((each.reviewer, each.question) == (facts.reviewer, facts.question) for each in standing):
            decided[draft] = None

    def in_force(self, run: str, round_: int) -> list[Entry]:
        """Each reviewer's latest answer to each question. An undo brings back the answer before."""
        history = self.history.get((run, round_), ())
        undone = {entry.undoes for entry in history}
        latest = {
            (entry.facts.reviewer, entry.facts.question): entry
            for entry in history
            if entry.undoes is None and entry.facts.id not in undone
        }
        return list(latest.values())
