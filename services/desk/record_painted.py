"""Records what a browser has put on screen. What it only fetched ahead, nobody has seen."""

from datetime import datetime

from pydantic import AwareDatetime, Field

from redraft.records import DecisionFacts, Offset, Record
from services.desk.blind import BlindMask
from services.desk.session import Ref, ReviewSession
from services.labelling.names import names_of
from services.labelling.seen import decisions_on
from services.workspace import Batch, Workspace


class PaintedItem(Record):
    run: str
    round: Offset
    time: AwareDatetime
    known: tuple[str, ...] = Field(default=(), max_length=1_000)
    """The blind answers that came with the item, and so were given before it was painted."""


def record_painted(workspace: Workspace, batch: Batch, session: ReviewSession, painted: PaintedItem) -> None:
    """Record the item as seen. Raises SaveFailed, so that the browser reports it again."""
    if session.blind:
        blind = BlindMask(workspace, batch, session)
        ref = blind.unmask(painted.run)
        batch.seen.add(session.reviewer, drafts=[(ref.run, each) for each in blind.shown_rounds(ref)])
    elif (ref := Ref(painted.run, painted.round)).run in batch.runs:
        batch.seen.add(session.reviewer, [ref.run])
    else:
        return
    batch.seen.flush()
    # A browser that was offline may report it after the same person has answered blind on another.
    spoilt = [
        each
        for each in decisions_on(batch, ref.run)
        if each.blind and not each.imported and each.id not in painted.known
        if not (session.blind and _is_same_item(batch, each, session, ref))
        if session.reviewer in names_of(workspace, each.reviewer)
        and _was_given_after(batch, each, painted.time)
    ]
    if spoilt:
        batch.unblind(spoilt)


def _is_same_item(batch: Batch, answer: DecisionFacts, session: ReviewSession, ref: Ref) -> bool:
    latest = batch.ledger.latest
    return answer.question == session.question and latest(answer.run, answer.round) == latest(*ref)


def _was_given_after(batch: Batch, answer: DecisionFacts, moment: datetime) -> bool:
    """Return whether the answer came later, by the browsers' clocks. One with no usable time did."""
    history = batch.ledger.history[batch.ledger.latest(answer.run, answer.round)]
    time = batch.decision(next(each for each in history if each.facts.id == answer.id)).time
    try:
        return datetime.fromisoformat(time or "") > moment
    except (TypeError, ValueError):
        return True
