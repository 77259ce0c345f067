"""Which text of a run goes out."""

from functools import cache

from redraft.editing.draft import Editing
from redraft.records import Decision, Round, Rubric, Run, RunFacts
from redraft.rubrics import DEFAULT_RUBRIC, load_rubric, shipped_rubrics
from services.jobs.batch_settings import stored_settings
from services.workspace import Batch

_shipped = cache(load_rubric)


def copy_decision(batch: Batch, run: RunFacts) -> Decision | None:
    """The latest Approve, Send back or Discard by anyone, unless the run has gained a round since."""
    entry = batch.ledger.copies.get((run.id, run.rounds[-1].number)) if run.rounds else None
    return batch.decision(entry) if entry else None


def decisions_in_force(batch: Batch, run: Run) -> list[Decision]:
    return [
        batch.decision(each) for round_ in run.rounds for each in batch.ledger.in_force(run.id, round_.number)
    ]


def editing_of(batch: Batch, run: Run, original: Round) -> Editing:
    return Editing(run, rubric_of(batch, run), decisions_in_force(batch, run), original)


def rubric_of(batch: Batch, run: Run) -> Rubric:
    """An imported run is checked by the shipped rubric that it names, or else by the default."""
    if settings := stored_settings(batch):
        return settings.rubric
    named = run.setup.rubric if run.setup else None
    return _shipped(named if named and named in shipped_rubrics() else DEFAULT_RUBRIC)
