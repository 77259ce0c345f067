"""Keeps the steps of a plan from being counted beside the plan."""

from redraft.records import Facts


def without_steps(facts: Facts) -> Facts:
    """A plan's steps are part of its run, so beside that run's batch they would count twice."""
    owners = {run.step_of for run in facts.runs} - {None}
    if not owners or not (owners := owners & {run.batch for run in facts.runs}):
        return facts
    steps = {(run.batch, run.id) for run in facts.runs if run.step_of in owners}
    return Facts(
        [run for run in facts.runs if run.step_of not in owners],
        {key: each for key, each in facts.decisions.items() if key[:2] not in steps},
        {key: each for key, each in facts.blind.items() if key[:2] not in steps},
    )
