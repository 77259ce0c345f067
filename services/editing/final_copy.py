"""Looks up the decision on a run's final text, and what is needed to edit that text."""

from collections.abc import Collection

from redraft.analysis.run_filters import CopyState
from redraft.editing.context import EditingContext
from redraft.editing.threads import Thread, list_threads
from redraft.exchange.exporting.final_copy import FinalCopy
from redraft.records import Decision, Round, Rubric, Run, RunFacts
from redraft.records.decision import AUTOMATIC
from services.batch_settings import imported_rubric, stored_settings
from services.workspace import Batch

_STATES: dict[str, CopyState] = {"approve": "approved", "send_back": "sent_back", "discard": "discarded"}


def copy_decision(batch: Batch, run: RunFacts) -> Decision | None:
    """Return the latest Approve, Send back or Discard by anyone, unless the run has gained a round since."""
    entry = batch.ledger.copy_of(run)
    return batch.decision(entry) if entry else None


def copy_state(batch: Batch, run: RunFacts) -> CopyState:
    """Return whether the run is approved, sent back, discarded or undecided, without reading the disk."""
    entry = batch.ledger.copy_of(run)
    return _STATES[entry.facts.action] if entry else "undecided"


def is_auto_released(batch: Batch, run: RunFacts) -> bool:
    entry = batch.ledger.copy_of(run)
    return entry is not None and entry.facts.reviewer == AUTOMATIC


def decisions_in_force(batch: Batch, run: Run) -> list[Decision]:
    return [
        batch.decision(each) for round_ in run.rounds for each in batch.ledger.in_force(run.id, round_.number)
    ]


def build_editing_context(
    batch: Batch, run: Run, original: Round, mended: Collection[str] = ()
) -> EditingContext:
    """Return the context in which a text is checked against the run, its rubric and its decisions."""
    return EditingContext(run, rubric_of(batch, run), decisions_in_force(batch, run), original, mended)


def threads_of(batch: Batch, run: Run) -> list[Thread]:
    entries = (
        each for round_ in run.rounds for each in batch.ledger.history.get((run.id, round_.number), ())
    )
    return list_threads(run, (batch.decision(each) for each in entries if each.facts.question == "comment"))


def build_final_copy(
    batch: Batch, editing: EditingContext, text: str, editor: str | None = None, banner: str | None = None
) -> FinalCopy:
    """Return the text with all that its files are made from."""
    run = editing.run
    upload = batch.uploads.read(run.upload.sha256) if run.upload and run.upload.sha256 else None
    return FinalCopy(editing, text, editor, banner, upload, threads_of(batch, run))


def rubric_of(batch: Batch, run: Run) -> Rubric:
    """Return the batch's rubric. For an imported run, return the one that it names, or else the default."""
    if settings := stored_settings(batch):
        return settings.rubric
    return imported_rubric(batch.rubrics, run)
