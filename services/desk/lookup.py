"""Finds what a request from the desk names, or says why not."""

from redraft.errors import RedraftError
from redraft.records import Round, Run
from services.desk.session import ReviewSession
from services.workspace import Batch


def stored_run(batch: Batch, run_id: str) -> Run:
    run = batch.run(run_id)
    if run is None and (deleted := batch.view.deleted.get(run_id)):
        raise RedraftError(f'The run "{run_id}" was deleted by {deleted["by"]} on {deleted["time"][:10]}.')
    if run is None and run_id in batch.view.lost:
        raise RedraftError(f'The run "{run_id}" was in a damaged file. Run `redraft doctor` for what to do.')
    if run is None:
        raise RedraftError(f'The batch "{batch.name}" has no run "{run_id}". Look for it on the Runs page.')
    return run


def reveal_run(batch: Batch, session: ReviewSession, run_id: str) -> Run:
    """Return the run, for an answer that goes straight on screen and tells of its findings or revisions."""
    run = stored_run(batch, run_id)
    batch.seen.add(session.reviewer, [run.id])
    return run


def stored_round(run: Run, number: int) -> Round:
    round_ = run.round(number)
    if round_ is None:
        raise RedraftError(f'The run "{run.id}" has no round {number}. Open it from the Runs page.')
    return round_
