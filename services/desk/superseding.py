"""Finds the decision that a new one replaces, and refuses a stale one."""

from collections.abc import Collection

from redraft.errors import RedraftError
from redraft.records import Decision, DecisionFacts
from redraft.records.decision import DRAFT_QUESTIONS, REMARKS
from services.workspace import Batch

_DONE = {"approve": "approved", "send_back": "sent back", "discard": "discarded"}


class StaleDecision(RedraftError):
    """The copy has been decided, or the run revised, since the decision's author read it."""


def refuse_stale(batch: Batch, decision: Decision) -> None:
    """Raise unless a decision on the copy names the one in force, which shows that its author saw that."""
    if decision.question != "copy" or (run := batch.runs.get(decision.run)) is None or not run.rounds:
        return
    if decision.action != "undo" and decision.round < run.rounds[-1].number:
        raise StaleDecision("The run has gained a round since you read it.")
    in_force = batch.ledger.copies.get((decision.run, decision.round))
    if in_force and in_force.facts.id != decision.supersedes:
        theirs = in_force.facts
        who = (
            "You have, in another tab," if theirs.reviewer == decision.reviewer else f"{theirs.reviewer} has"
        )
        raise StaleDecision(f"{who} {_DONE[theirs.action]} this run since you read it.")


def find_superseded(batch: Batch, decision: Decision, names: Collection[str]) -> str | None:
    """Return the id of the decision that it replaces or undoes. Call it inside the decisions' lock.

    `names` are all that its author has gone by, since one person has one say on a draft.
    """
    refuse_stale(batch, decision)
    draft = (decision.run, decision.round)
    if decision.question in DRAFT_QUESTIONS:
        draft = batch.ledger.latest(*draft)
    if decision.action == "undo":
        return _find_undone(batch, decision, draft)
    if decision.question == "copy":
        return in_force.facts.id if (in_force := batch.ledger.copies.get(draft)) else None
    if decision.question in REMARKS:
        return None
    facts = DecisionFacts.of(decision)
    slots = {facts._replace(reviewer=name).slot for name in names if facts.question in DRAFT_QUESTIONS} | {
        facts.slot
    }
    earlier = next((each.facts for each in batch.ledger.in_force(*draft) if each.facts.slot in slots), None)
    if earlier and earlier.blind and decision.blind and earlier.action != "cant_judge":
        raise RedraftError("Your first blind answer is the one that counts. If it was a slip, undo it first.")
    return earlier.id if earlier else None


def _find_undone(batch: Batch, undo: Decision, draft: tuple[str, int]) -> str:
    history = (entry.facts for entry in batch.ledger.history.get(draft, ()))
    own = next((e for e in history if (e.id, e.reviewer) == (undo.supersedes, undo.reviewer)), None)
    if own is None or own.question != undo.question:
        raise RedraftError("It undoes a decision that is not yours, or was never stored.")
    if own.blind and not undo.blind:
        raise RedraftError("You have since seen what the critic made of it, so your blind answer stands.")
    return own.id
