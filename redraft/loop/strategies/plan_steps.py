"""Runs one step of a plan: writes it with evidence, assesses it alone, and retries while it is blocked."""

from collections.abc import Generator
from dataclasses import replace

from pydantic import BaseModel, ValidationError

from redraft.loop.history import RunHistory, assessment_of
from redraft.loop.strategies.best_of_n import blocking_findings
from redraft.loop.strategies.context import StatusNote, StrategyContext
from redraft.loop.strategies.requirements import with_requirements
from redraft.loop.writer_reviser import ModelReviser
from redraft.models import ModelError
from redraft.models.schemas import array_of, object_of
from redraft.records import Execution, Finding, PlanStep, Round, Task
from redraft.records.run import Evidence, StepResult
from redraft.text.anchor import anchor_finding

_SCHEMA = object_of(evidence=array_of({"type": "string"}), text={"type": "string"})


class _Part(BaseModel):
    text: str
    evidence: list[str] = []


def step_task(task: Task, step: PlanStep) -> Task:
    """Return the task for one step.

    Word limits, required terms and the like are left out, since they are the whole piece's.
    """
    brief = (
        f"{step.instruction}\nExpected: {step.expected}\n"
        f"This is one part of a longer piece, and need cover nothing else. That piece's task: {task.prompt}"
    )
    return task.model_copy(update={"prompt": brief, "constraints": task.constraints.for_a_part()})


def run_plan_step(
    context: StrategyContext, execution: Execution, step: PlanStep
) -> Generator[StatusNote, None, StepResult]:
    if unmet := [name for name in step.depends_on if finished_text(execution, name) is None]:
        return StepResult(step=step.id, status="skipped", detail=f"Not run: it needs {', '.join(unmet)}.")
    task, history = step_task(context.loop_steps.task, step), RunHistory(())
    loop_steps = with_requirements(
        replace(context.loop_steps, task=task, history=history), {"step-result": step.expected}
    )

    def record(round_: Round) -> None:
        history.add(round_)
        if error := assessment_of(round_).error or round_.gate_error:
            raise ModelError(error)

    def defects() -> list[Finding]:
        """Return the blocking findings, but for outside checks'.

        An outside check, such as a test suite, is for the whole piece. No part could pass it alone.
        """
        found = blocking_findings(assessment_of(history.kept))
        return [finding for finding in found if finding.criterion not in loop_steps.rubric.outside_checks]

    yield StatusNote(f"Writing step {step.id}")
    part = _write(context, execution, step, task)
    yield StatusNote(f"Assessing step {step.id}")
    record(context.hold_calls(loop_steps.assess(Round(number=0, draft=part.text, author="writer"))))
    for _ in range(context.strategy.step_retries):
        # All at once, whatever the rubric's top_k: any one that is left fails the step.
        targets = tuple(map(assessment_of(history.kept).findings.index, defects()))
        if not (
            targets and (isinstance(loop_steps.roles.reviser, ModelReviser) or loop_steps.choose_targets())
        ):
            break
        yield StatusNote(f"Retrying step {step.id}")
        retry = loop_steps.revise(targets)
        yield StatusNote(f"Assessing step {step.id} again")
        record(context.hold_calls(loop_steps.gate(context.hold_calls(loop_steps.assess(retry)))))
    left = defects()
    return StepResult(
        step=step.id,
        status="failed" if left else "done",
        detail=f"A blocking defect remains: {left[0].problem}" if left else _describe_done(history),
        rounds=tuple(history.rounds),
        evidence=tuple(_locate_evidence(quote, task) for quote in part.evidence if quote.strip()),
    )


def finished_text(execution: Execution, step: str) -> str | None:
    result = execution.result(step)
    return result.final.draft if result and result.final and result.status == "done" else None


def _write(context: StrategyContext, execution: Execution, step: PlanStep, task: Task) -> _Part:
    parts = [finished_text(execution, name) or "" for name in step.depends_on]
    sections = [("plan", execution.plan.outline())]
    sections += [(f"finished part {number}", text) for number, text in enumerate(parts, 1)]
    reply = context.write(task, "step", sections, reply_schema=_SCHEMA)
    try:
        part = _Part.model_validate_json(reply)
    except ValidationError:
        # Plain prose is still the part, without evidence. A broken object is not.
        part = _Part(text="" if reply.lstrip().startswith("{") else reply)
    if not part.text.strip():
        raise ModelError(f"The writer's reply for the step {step.id} has no text that can be read.")
    return part


def _locate_evidence(quote: str, task: Task) -> Evidence:
    return Evidence(quote=quote, passage=anchor_finding(Finding(evidence=quote), "", task.sources).passage)


def _describe_done(history: RunHistory) -> str:
    attempt = f"Done at attempt {history.kept.number + 1}"
    verdict = assessment_of(history.kept).verdict
    if verdict == "pass":
        return f"{attempt}."
    return (
        f"{attempt}, with findings that do not block."
        if verdict == "fail"
        else f"{attempt}; the critic is unsure."
    )
