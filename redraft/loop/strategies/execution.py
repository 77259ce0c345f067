"""The plan strategy: runs each step, joins their texts into round 0, and assesses it against the plan."""

from redraft.loop.history import judgement
from redraft.loop.strategies.context import Opening, Step, Work
from redraft.loop.strategies.plan_steps import carry_out, finished_text
from redraft.loop.strategies.planning import make_plan
from redraft.loop.strategies.requirements import held_to, success_criteria
from redraft.models import ModelError
from redraft.records import Execution, Finding, Round, Stop
from redraft.records.base import MAX_DRAFT


def plan_and_execute(work: Work, execution: Execution | None) -> Opening:
    """Make and carry out a plan, yielding its execution whenever that moves on.

    Given an execution back, it repeats none of its steps.
    """
    if execution is None:
        execution = yield from make_plan(work)
        yield execution
    if execution.waiting:
        tie = f"{execution.tally.outcome} " if execution.tally and execution.tally.tie else ""
        return Stop(reason="needs_human", detail=f"{tie}The plan is waiting for a person to approve it.")
    for step in execution.plan.in_order():
        if execution.result(step.id) is None:
            result = yield from carry_out(work, execution, step)
            update = {"results": (*execution.results, result), "calls": execution.calls + work.take()}
            execution = execution.model_copy(update=update)
            yield execution
    return (yield from _assemble(work, execution))


def _assemble(work: Work, execution: Execution) -> Opening:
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
    yield Step("Assessing v0")
    whole = held_to(work.moves, success_criteria(plan), gaps).assess(
        Round(number=0, draft=text, author="plan")
    )
    if gaps and (error := judgement(whole).error) and not work.over_budget:
        # Stored, it would be assessed again on resuming as if no part were missing.
        work.uncharged(whole)
        raise ModelError(error)
    yield work.open_with(whole)
    work.moves = held_to(work.moves, success_criteria(plan))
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
