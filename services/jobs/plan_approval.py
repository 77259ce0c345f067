"""Finds plans that wait for approval, and stores their steps in a batch of their own for review."""

from collections.abc import Iterable, Iterator

from redraft.errors import RedraftError
from redraft.exchange.run_format import RunEntry
from redraft.loop.strategies.step_runs import step_runs, steps_batch
from redraft.records import Run
from services.importing import imports
from services.workspace import Batch, Workspace


def waiting_runs(batch: Batch) -> Iterator[Run]:
    for facts in batch.runs.copy().values():
        run = batch.run(facts.id) if facts.stop_reason == "needs_human" and not facts.rounds else None
        if run and run.execution and run.execution.waiting:
            yield run


def publish_steps(workspace: Workspace, batch: str, runs: Iterable[Run]) -> None:
    """Store the runs' plan steps as runs of the steps batch. Those already there stay as they are."""
    entries = [RunEntry(step) for run in runs for step in step_runs(batch, run)]
    if entries:
        imports.store(workspace.ensure_batch(steps_batch(batch)), entries, lambda stored, _: stored)


def check_room_for_steps(workspace: Workspace, batch: str) -> None:
    """Raise if the batch that would hold the steps already holds other runs."""
    sibling = workspace.batch(steps_batch(batch))
    first = sibling.run(next(iter(sibling.runs))) if sibling and sibling.runs else None
    if first and first.step_of is None:
        raise RedraftError(
            f'The steps would go into "{steps_batch(batch)}", which holds other runs. Name another batch.'
        )
