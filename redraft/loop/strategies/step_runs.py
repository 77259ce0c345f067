"""Turns a plan's steps into runs of their own, so that people review them like any other draft."""

from redraft.loop.history import assessment_of
from redraft.loop.strategies.plan_steps import step_task
from redraft.records import Run, Stop, content_id
from redraft.records.run import StepOf, StepResult

_LONGEST_NAME = 190


def steps_batch(batch: str) -> str:
    return f"{_shorten(batch)} (steps)"


def step_run_id(run_id: str, step: str) -> str:
    return f"{_shorten(run_id)}/{step}"


def step_runs(batch: str, run: Run) -> list[Run]:
    """Return a run for each step that has a draft. They hold no calls, as those are charged to `run`."""
    if run.execution is None:
        return []
    return [
        Run(
            id=step_run_id(run.id, step.id),
            title=f"Step {number}: {step.instruction}",
            task=step_task(run.task, step),
            group=run.group or run.id,
            critic=run.critic,
            setup=run.setup,
            step_of=StepOf(batch=batch, run=run.id),
            rounds=result.rounds,
            stop=_stop(result),
        )
        for number, step in enumerate(run.execution.plan.steps, 1)
        if (result := run.execution.result(step.id)) and result.rounds
    ]


def _stop(result: StepResult) -> Stop:
    passed = result.final is not None and assessment_of(result.final).verdict == "pass"
    return Stop(reason="no_material_defect" if passed else "needs_human", detail=result.detail)


def _shorten(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 17]}…{content_id(name)}"
