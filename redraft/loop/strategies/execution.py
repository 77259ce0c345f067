"""The plan strategy: runs each step, joins their texts into round 0, and assesses it against the plan."""

from redraft.loop.history import assessment_of
from redraft.loop.strategies.context import FirstDraftEvents, StatusNote, StrategyContext
from redraft.loop.strategies.plan_steps import finished_text, run_plan_step
from redraft.loop.strategies.planning import make_plan
from redraft.loop.strategies.requirements import success_criteria, with_requirements
from redraft.models import ModelError
from redraft.records import Execution, Finding, Round, Stop
from redraft.records.base import MAX_DRAFT


def plan_and_execute(context: StrategyContext, execution: Execution | None) -> FirstDraftEvents:
    """Make and carry out a plan, yielding its execution whenever that moves on.

    Given an execution back, it repeats none of its steps.
    """
    if execution is None:
        execution = yield from make_plan(context)
        yield execution
    if execution.waiting:
        tie = f"{execution.tally.outcome} " if execution.tally and execution.tally.tie else ""
        return Stop(reason="needs_human", detail=f"{tie}The plan is waiting for a person to approve it.")
    for step in execution.plan.in_order():
        if execution.result(step.id) is None:
            result = yield from run_plan_step(context, execution, step)
            update = {"results": (*execution.results, result), "calls": execution.calls + context.take()}
            execution = execution.model_copy(update=update)
            yield execution
    return (yield from _assemble(context, execution))


def _assemble(context: StrategyContext, execution: Execution) -> FirstDraftEvents:
    plan, gaps = execution.plan, _find_gaps(execution)
    text = "\n\n".join(filter(None, (finished_text(execution, step.id) for step in plan.steps)))
    unfinished = Stop(reason="needs_human", detail=" ".join(gap.problem or "" for gap in gaps))
    if not text:
        return unfinished
    if len(text) > MAX_DRAFT:
        detail = (
            f"Together the steps pass the {MAX_DRAFT:,} characters that a draft may have. Split the task."
        )
        return Stop(reason="needs_human", detail=detail)
    yield StatusNote("Assessing v0")
    whole = with_requirements(context.loop_steps, success_criteria(plan), gaps).assess(
        Round(number=0, draft=text, author="plan")
    )
    if gaps and (error := assessment_of(whole).error) and not context.over_budget:
        # Stored, it would be assessed again on resuming as if no part were missing.
        context.hold_calls(whole)
        raise ModelError(error)
    yield context.add_first_round(whole)
    context.loop_steps = with_requirements(context.loop_steps, success_criteria(plan))
    return unfinished if gaps else None


def _find_gaps(execution: Execution) -> list[Finding]:
    """Return a blocking finding for each step that failed or was skipped.

    A failed step's text is left out, so that a known defect never goes into the piece.
    """
    return [
        Finding(
            criterion="plan",
            problem=f"The step {step.id} {'failed' if result.status == 'failed' else 'did not run'}, "
            "so its part is missing.",
            evidence=step.expected,
            fix=step.instruction,
            severity=5,
            blocking=True,
            found_by="plan",
        )
        for step in execution.plan.steps
        if (result := execution.result(step.id)) and result.status != "done"
    ]
