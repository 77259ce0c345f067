"""Keeps the steps of a plan from being counted beside the plan."""

from collections.abc import Sequence

from redraft.analysis.cache import Snapshot, cache_per_snapshot
from redraft.records import Facts, RunFacts


def without_steps(facts: Facts) -> Facts:
    """Return the facts without the plan steps whose own run's batch is among them.

    A plan's steps are part of its run, so beside that run's batch they would count twice.
    """
    steps, rest = _split_steps(facts.runs)
    if not steps:
        return facts
    return Facts(
        rest,
        {key: each for key, each in facts.decisions.items() if key[:2] not in steps},
        {key: each for key, each in facts.blind.items() if key[:2] not in steps},
        facts.unlabelled,
    )


@cache_per_snapshot
def _split_steps(runs: Sequence[RunFacts]) -> tuple[set[tuple[str, str]], Snapshot]:
    """Return the steps' batches and ids, and if there are any, the other runs."""
    owners = {run.step_of for run in runs} - {None}
    if not owners or not (owners := owners & {run.batch for run in runs}):
        return set(), Snapshot()
    steps = {(run.batch, run.id) for run in runs if run.step_of in owners}
    return steps, Snapshot(run for run in runs if run.step_of not in owners)
