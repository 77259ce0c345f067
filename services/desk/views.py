"""A run as the browser gets it. components/desk/assets/types.d.ts describes the same shapes."""

from typing import Any

from redraft.editing.draft import changes_between
from redraft.loop.strategies.step_runs import step_run_id, steps_batch
from redraft.records import Assessment, Decision, Execution, Record, Round, Run, Setup, Stop, Task
from redraft.records.run import StepOf
from redraft.records.wording import stop_label
from redraft.text.anchor import anchored
from redraft.text.diff import Change, aligned_rows
from services.desk.standing import TrustTag
from services.workspace import Batch

# Browsers lay out a grid of a few thousand rows at most.
_MOST_ROWS = 2_000


class RoundView(Round):
    assessment_id: str | None = None


class RunView(Record):
    id: str
    title: str
    task: Task
    rounds: tuple[RoundView, ...]
    decisions: tuple[Decision, ...] = ()
    critic: str | None = None
    trust: TrustTag | None = None
    setup: Setup | None = None
    stop: Stop | None = None
    stop_label: str | None = None
    final: int | None = None
    execution: Execution | None = None
    step_runs: dict[str, tuple[str, str]] | None = None
    """The batch and run in which each step of the plan is reviewed."""
    step_of: StepOf | None = None


class Comparison(Record):
    """Always from the earlier version to the later."""

    changes: tuple[Change, ...]
    rows: tuple[Change, ...]


def run_view(batch: Batch, run: Run, trust: TrustTag | None = None) -> RunView:
    return RunView(
        id=run.id,
        title=batch.runs[run.id].title,
        task=run.task,
        rounds=tuple(_round_view(round_, run.task) for round_ in run.rounds),
        decisions=tuple(each for round_ in run.rounds for each in batch.history(run.id, round_.number)),
        critic=run.critic,
        trust=trust,
        setup=run.setup,
        stop=run.stop,
        stop_label=stop_label(run.stop.reason if run.stop else None),
        final=run.final.number if run.final else None,
        execution=run.execution,
        step_runs=_step_runs(batch.name, run),
        step_of=run.step_of,
    )


def _step_runs(batch: str, run: Run) -> dict[str, tuple[str, str]] | None:
    attempted = [result.step for result in run.execution.results if result.rounds] if run.execution else []
    return {step: (steps_batch(batch), step_run_id(run.id, step)) for step in attempted} or None


def _round_view(round_: Round, task: Task) -> RoundView:
    fields: dict[str, Any] = dict(round_) | {"meta": {}}
    if round_.assessment:
        fields["assessment"] = _anchored(round_.assessment, round_.draft, task)
        fields["assessment_id"] = round_.assessment.id
    return RoundView(**fields)


def _anchored(assessment: Assessment, draft: str, task: Task) -> Assessment:
    """Imported findings are stored as they came, often with a quote and no span."""
    findings = tuple(anchored(finding, draft, task.sources) for finding in assessment.findings)
    return assessment.model_copy(update={"findings": findings})


def counterpart(run: Run, round_: Round) -> Round | None:
    """What a draft is best read beside: what became of it, or else what it came from."""
    children = [each for each in run.rounds if each.parent == round_.number]
    if children:
        return next((each for each in children if each.kept), children[0])
    return None if round_.parent is None else run.round(round_.parent)


def compare(old: str, new: str) -> Comparison:
    found = changes_between(old, new)
    rows = aligned_rows(old, new, found)
    step = len(rows) // _MOST_ROWS + 1
    groups = (rows[at : at + step] for at in range(0, len(rows), step))
    joined = (Change(g[0].old_start, g[-1].old_end, g[0].new_start, g[-1].new_end) for g in groups)
    return Comparison(changes=tuple(found), rows=tuple(joined))


def compare_rounds(one: Round, other: Round) -> Comparison:
    earlier, later = sorted((one, other), key=lambda round_: round_.number)
    return compare(earlier.draft, later.draft)
