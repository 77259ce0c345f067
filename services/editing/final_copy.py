"""Which text of a run goes out."""

from collections.abc import Collection

from redraft.analysis.run_list import CopyState
from redraft.editing.context import Editing
from redraft.records import Decision, Round, Rubric, Run, RunFacts
from redraft.records.decision import AUTOMATIC
from services.batch_settings import imported_rubric, stored_settings
from services.workspace import Batch

_STATES: dict[str, CopyState] = {"approve": "approved", "send_back": "sent_back", "discard": "discarded"}


def copy_decision(batch: Batch, run: RunFacts) -> Decision | None:
    """The latest Approve, Send back or Discard by anyone, unless the run has gained a round since."""
    entry = batch.ledger.copy_of(run)
    return batch.decision(entry) if entry else None


def copy_state(batch: Batch, run: RunFacts) -> CopyState:
    """As `copy_decision`, without reading the disk."""
    entry = batch.ledger.copy_of(run)
    return _STATES[entry.facts.action] if entry else "undecided"


def released_by_critic(batch: Batch, run: RunFacts) -> bool:
    entry = batch.ledger.copy_of(run)
    return entry is not None and entry.facts.reviewer == AUTOMATIC


def decisions_in_force(batch: Batch, run: Run) -> list[Decision]:
    return [
        batch.decision(each) for round_ in run.rounds for each in batch.ledger.in_force(run.id, round_.number)
    ]


def editing_of(batch: Batch, run: Run, original: Round, mended: Collection[str] = ()) -> Editing:
    return Editing(run, rubric_of(batch, run), decisions_in_force(batch, run), original, mended)


def rubric_of(batch: Batch, run: Run) -> Rubric:
    """An imported run is checked by the rubric that it names, or else by the default."""
    if settings := stored_settings(batch):
        return settings.rubric
    return imported_rubric(batch.rubrics, run)
