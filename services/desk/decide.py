"""Checks and stores what a browser's outbox sends. Sending anything again changes nothing."""

from typing import Any, Literal

from pydantic import Field, ValidationError

from redraft.errors import RedraftError
from redraft.records import Decision, Record, content_id
from redraft.records.access import TeamRole
from redraft.validation_messages import field_problems
from services.access.acting import require
from services.desk.blind import BlindMask
from services.desk.lookup import stored_run
from services.desk.record_painted import PaintedItem, record_painted
from services.desk.session import ReviewSession
from services.desk.superseding import StaleDecision, find_superseded, refuse_stale
from services.desk.validate import validate_decision
from services.jobs import send_back
from services.labelling.names import names_of
from services.labelling.tags import note_used
from services.workspace import Batch, Workspace, batch_named
from storage.files import DamagedFile, SaveFailed

_SIGHTED = {"blind": False, "random": False, "sample": None, "seed": None, "model_labelled": False}


class SentEntry(Record):
    """Either a decision, or word that an item was painted."""

    session: ReviewSession
    decision: dict[str, Any] = Field(default_factory=dict)
    """Checked apart from its envelope, so that one bad decision does not hold up those behind it."""
    painted: PaintedItem | None = None


class DecisionsRequest(Record):
    sent: tuple[SentEntry, ...] = Field(max_length=200)


class Receipt(Record):
    refused: str | None = None
    """Why it can never be stored."""
    stale: Literal[True] | None = None
    """It was refused because the run has moved on since its author read it."""
    notice: str | None = None
    """What the reviewer should know of a decision that was stored."""


class Receipts(Record):
    receipts: tuple[Receipt, ...]
    """In the order sent. Those past the end were not stored, and should be sent again."""
    failure: str | None = None


def decide(workspace: Workspace, request: DecisionsRequest) -> Receipts:
    # An error, not a receipt, so that the browser keeps these for the person who made them.
    for sent in request.sent:
        role: TeamRole = "viewer" if sent.painted else "reviewer"
        require(role, sent.session.reviewer)
        require(role, str(sent.decision.get("reviewer", sent.session.reviewer)))
    outcomes: list[Decision | Receipt] = []
    failure = None
    for sent in request.sent:
        try:
            outcomes.append(_store_entry(workspace, sent))
        except (SaveFailed, DamagedFile) as error:
            failure = str(error)
            break
        except RedraftError as error:
            outcomes.append(Receipt(refused=str(error), stale=isinstance(error, StaleDecision) or None))
    # Only once all are stored, so that a request which arrives with its undo never starts.
    receipts = [
        outcome if isinstance(outcome, Receipt) else _follow_up(workspace, sent, outcome)
        for sent, outcome in zip(request.sent, outcomes, strict=False)
    ]
    return Receipts(receipts=tuple(receipts), failure=failure)


def _follow_up(workspace: Workspace, sent: SentEntry, decision: Decision) -> Receipt:
    if decision.question != "copy":
        return Receipt()
    return Receipt(notice=send_back.act_on(workspace, sent.session.batch, decision))


def _store_entry(workspace: Workspace, sent: SentEntry) -> Decision | Receipt:
    batch = batch_named(workspace, sent.session.batch)
    if sent.painted:
        record_painted(workspace, batch, sent.session, sent.painted)
        return Receipt()
    decision = _parse_decision(workspace, batch, sent)
    if decision.id in batch.ledger.ids:
        return decision
    run = stored_run(batch, decision.run)
    try:
        refuse_stale(batch, decision)
        # Outside the lock, since checking a long text should not hold up other reviewers.
        decision = validate_decision(batch, run, decision)
        note_used(workspace, decision.tags)
        names = names_of(workspace, decision.reviewer)
        with batch.deciding() as store:
            if decision.id not in batch.ledger.ids:
                store(decision.model_copy(update={"supersedes": find_superseded(batch, decision, names)}))
    except (SaveFailed, DamagedFile):
        raise
    except RedraftError:
        _keep_text(batch, decision)
        raise
    return decision


def _keep_text(batch: Batch, refused: Decision) -> None:
    """Store a refused decision's text and note in the run's history, from where they can be restored."""
    if refused.question != "copy" or not refused.text:
        return
    kept = refused.model_dump(include={"run", "reviewer", "text", "note", "time", "original"})
    last = batch.runs[refused.run].rounds[-1].number
    with batch.deciding() as store:
        store(
            Decision(id=content_id("refused", refused.id), round=last, question="edit", action="edit", **kept)
        )


def _parse_decision(workspace: Workspace, batch: Batch, sent: SentEntry) -> Decision:
    # How a label was taken decides which figures it enters, so the browser has no say in it.
    fields = sent.decision | _SIGHTED
    if sent.session.blind:
        fields = BlindMask(workspace, batch, sent.session).unmask_decision(sent.decision)
    elif fields.get("question") == "preference":
        raise RedraftError("A preference is taken only blind. Choose Compare at the top of the desk.")
    try:
        return Decision.model_validate(fields | {"reviewer": sent.session.reviewer, "meta": {}})
    except ValidationError as error:
        raise RedraftError(f"The decision is not valid: {'; '.join(field_problems(error))}.") from None
