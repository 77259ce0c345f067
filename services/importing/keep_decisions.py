"""Keeps an import from taking the place of what a person decided at the desk."""

from redraft.records import Decision, DecisionFacts
from redraft.records.decision import DRAFT_QUESTIONS
from services.workspace import Batch

_ONE_FOR_ALL = ("copy", "adjudication")
"""The latest answer to these holds for everyone, whoever gave it."""


def find_overruled_decision(batch: Batch, incoming: Decision) -> DecisionFacts | None:
    """Return the desk decision in force that an imported one would supersede or undo."""
    draft = (incoming.run, incoming.round)
    if incoming.question in DRAFT_QUESTIONS:
        draft = batch.ledger.latest(*draft)
    slot = DecisionFacts.of(incoming).slot

    def is_replaced(each: DecisionFacts) -> bool:
        if incoming.action == "undo" or each.id == incoming.supersedes:
            return each.id == incoming.supersedes
        return each.slot == slot or (each.question == incoming.question and each.question in _ONE_FOR_ALL)

    in_force = (entry.facts for entry in reversed(batch.ledger.in_force(*draft)))
    return next((each for each in in_force if not each.imported and is_replaced(each)), None)
