"""Checks and stores the decisions that a browser sends. Sending one again changes nothing."""

from typing import Any

from pydantic import Field, ValidationError

from redraft.errors import RedraftError, field_problems
from redraft.records import Decision, DecisionFacts, Record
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
    receipts: list[Receipt] = []
    for sent in request.sent:
        try:
            receipts.append(_store(workspace, sent))
        except (SaveFailed, DamagedFile) as error:
            return Receipts(receipts=tuple(receipts), failure=str(error))
        except RedraftError as error:
            receipts.append(Receipt(refused=str(error)))
    return Receipts(receipts=tuple(receipts))


def _store(workspace: Workspace, sent: Sent) -> Receipt:
    decision = _parsed(sent)
    batch = batch_named(workspace, sent.sitting.batch)
    if decision.id in batch.ledger.ids:
        return Receipt()
    # Outside the lock, since checking a long text should not hold up other reviewers.
    decision = vetted(batch, stored_run(batch, decision.run), decision)
    with batch.deciding() as store:
        store(decision.model_copy(update={"supersedes": _superseded(batch, decision)}))
    return Receipt()


def _parsed(sent: Sent) -> Decision:
    # How a label was taken decides which figures it enters, so the browser has no say in it.
    ours = {"reviewer": sent.sitting.reviewer, "blind": False, "random": False, "model_labelled": False}
    try:
        return Decision.model_validate(sent.decision | ours | {"meta": {}})
    except ValidationError as error:
        raise RedraftError(f"The decision is not valid: {'; '.join(field_problems(error))}.") from None


def _superseded(batch: Batch, decision: Decision) -> str | None:
    """The reviewer's answer that is in force, whatever their browser last knew."""
    if decision.action == "undo":
        history = batch.ledger.history.get((decision.run, decision.round), ())
        own = {entry.facts.id for entry in history if entry.facts.reviewer == decision.reviewer}
        if decision.supersedes not in own:
            raise RedraftError("It undoes a decision that is not yours, or was never stored.")
        return decision.supersedes
    standing = (entry.facts for entry in batch.ledger.in_force(decision.run, decision.round))
    slot = DecisionFacts(*(getattr(decision, name) for name in DecisionFacts._fields)).slot
    return next((each.id for each in standing if each.slot == slot), None)
