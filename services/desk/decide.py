"""Checks and stores the decisions that a browser sends. Sending one again changes nothing."""

from typing import Any

from pydantic import Field, ValidationError

from redraft.errors import RedraftError, field_problems
from redraft.records import Decision, DecisionFacts, Record
from services import send_back
from services.access.acting import require
from services.desk.blind import Blind
from services.desk.sitting import Sitting
from services.desk.stored import stored_run
from services.desk.vetting import vetted
from services.workspace import Batch, Workspace, batch_named
from storage.files import DamagedFile, SaveFailed


class Sent(Record):
    sitting: Sitting
    decision: dict[str, Any]
    """Checked apart from its envelope, so that one bad decision does not hold up those behind it."""


class DecisionsRequest(Record):
    sent: tuple[Sent, ...] = Field(max_length=200)


class Receipt(Record):
    refused: str | None = None
    """Why it can never be stored."""
    notice: str | None = None
    """What the reviewer should know of a decision that was stored."""


class Receipts(Record):
    receipts: tuple[Receipt, ...]
    """In the order sent. Those past the end were not stored, and should be sent again."""
    failure: str | None = None


def decide(workspace: Workspace, request: DecisionsRequest) -> Receipts:
    # An error, not a receipt, so that the browser keeps these for the person who made them.
    for sent in request.sent:
        require("reviewer", sent.sitting.reviewer)
        require("reviewer", str(sent.decision.get("reviewer", sent.sitting.reviewer)))
    outcomes: list[Decision | Receipt] = []
    failure = None
    for sent in request.sent:
        try:
            outcomes.append(_store(workspace, sent))
        except (SaveFailed, DamagedFile) as error:
            failure = str(error)
            break
        except RedraftError as error:
            outcomes.append(Receipt(refused=str(error)))
    # Only once all are stored, so that a request which arrives with its undo never starts.
    receipts = [
        outcome if isinstance(outcome, Receipt) else _followed_up(workspace, sent, outcome)
        for sent, outcome in zip(request.sent, outcomes, strict=False)
    ]
    return Receipts(receipts=tuple(receipts), failure=failure)


def _followed_up(workspace: Workspace, sent: Sent, decision: Decision) -> Receipt:
    if decision.question != "copy":
        return Receipt()
    return Receipt(notice=send_back.act_on(workspace, sent.sitting.batch, decision))


def _store(workspace: Workspace, sent: Sent) -> Decision:
    batch = batch_named(workspace, sent.sitting.batch)
    decision = _parsed(batch, sent)
    if decision.id in batch.ledger.ids:
        return decision
    # Outside the lock, since checking a long text should not hold up other reviewers.
    decision = vetted(batch, stored_run(batch, decision.run), decision)
    with batch.deciding() as store:
        store(decision.model_copy(update={"supersedes": _superseded(batch, decision)}))
    return decision


def _parsed(batch: Batch, sent: Sent) -> Decision:
    # How a label was taken decides which figures it enters, so the browser has no say in it.
    fields = sent.decision | {"blind": False, "random": False, "sample": None, "model_labelled": False}
    if sent.sitting.blind:
        fields = Blind(batch, sent.sitting).unmasked_decision(sent.decision)
    elif fields.get("question") == "preference":
        raise RedraftError("A preference is taken only blind. Choose Compare at the top of the desk.")
    try:
        return Decision.model_validate(fields | {"reviewer": sent.sitting.reviewer, "meta": {}})
    except ValidationError as error:
        raise RedraftError(f"The decision is not valid: {'; '.join(field_problems(error))}.") from None


def _superseded(batch: Batch, decision: Decision) -> str | None:
    """The reviewer's answer that is in force, whatever their browser last knew."""
    if decision.action == "undo":
        history = batch.ledger.history.get((decision.run, decision.round), ())
        own = {entry.facts.id: entry.facts for entry in history if entry.facts.reviewer == decision.reviewer}
        if decision.supersedes not in own:
            raise RedraftError("It undoes a decision that is not yours, or was never stored.")
        if own[decision.supersedes].blind and not decision.blind:
            raise RedraftError("You have since seen what the critic made of it, so your blind answer stands.")
        return decision.supersedes
    standing = (entry.facts for entry in batch.ledger.in_force(decision.run, decision.round))
    slot = DecisionFacts(*(getattr(decision, name) for name in DecisionFacts._fields)).slot
    earlier = next((each for each in standing if each.slot == slot), None)
    if earlier and earlier.blind and decision.blind and earlier.action != "cant_judge":
        raise RedraftError("Your first blind answer is the one that counts. If it was a slip, undo it first.")
    return earlier.id if earlier else None
