"""A critic made of stages, the most trusted first. A later stage can add a failure, and never lift one."""

from collections.abc import Sequence
from typing import Protocol

from redraft.critics.asking import raw_reply
from redraft.critics.checks_critic import ChecksCritic
from redraft.critics.policy import worth_a_call
from redraft.critics.protocol import FIRST_LOOK, Context
from redraft.critics.scoring import overall_score, with_thresholds
from redraft.critics.weighing import weighed
from redraft.models import ModelError
from redraft.records import Assessment, CriterionResult, Finding, Rubric, Task


class Stage(Protocol):
    @property
    def name(self) -> str: ...

    def judge(self, task: Task, draft: str, so_far: Assessment, context: Context) -> Assessment:
        """`so_far` with this stage's judgement added. A failed call gives an `error`, and is not raised."""


class StagedCritic:
    """The checks, then `commands`, then `models` if the rubric's policy finds the draft worth a call."""

    def __init__(self, rubric: Rubric, commands: Sequence[Stage] = (), models: Sequence[Stage] = ()) -> None:
        self.name = " + ".join(stage.name for stage in models) or ChecksCritic.name
        self._rubric = rubric
        self._checks = ChecksCritic(rubric)
        self._commands = commands
        self._models = models

    def assess(self, task: Task, draft: str, context: Context = FIRST_LOOK) -> Assessment:
        found = self._checks.sure_part(task, draft)
        if not draft.strip():
            return found
        found = _through(self._commands, task, draft, found, context)
        if self._models and self._is_worth_a_call(task, draft, found, context):
            found = _through(self._models, task.under(self._rubric.constraints), draft, found, context)
        # Beside a model, the checks' doubts decide nothing.
        found = (
            with_thresholds(found, self._rubric)
            if self._models
            else weighed(found, task, draft, self._rubric)
        )
        return found.model_copy(update={"confirmed_by": self._confirmation(found)})

    def _is_worth_a_call(self, task: Task, draft: str, found: Assessment, context: Context) -> bool:
        policy = self._rubric.policy
        if policy.call == "high_stakes" and found.verdict == "pass":
            is_doubted = weighed(found, task, draft, self._rubric).verdict != "pass"
            found = found.model_copy(update={"verdict": "unknown"}) if is_doubted else found
        return worth_a_call(policy, task, draft, found, context.parent)

    def _confirmation(self, found: Assessment) -> str | None:
        witnesses = [f"the {run.name} check" for run in found.outside]
        if any(claim.verdict == "supported" for claim in found.claims):
            witnesses.append("the claim verifier")
        return " and ".join(witnesses) if witnesses and found.verdict == "pass" else None


def _through(
    stages: Sequence[Stage], task: Task, draft: str, found: Assessment, context: Context
) -> Assessment:
    for stage in stages:
        if not found.error:
            found = stage.judge(task, draft, found, context)
    return found


def with_result(
    so_far: Assessment, result: CriterionResult, findings: Sequence[Finding], rubric: Rubric
) -> Assessment:
    """One more criterion answered."""
    order = [criterion.name for criterion in rubric.criteria]
    results = sorted((*so_far.criteria, result), key=lambda each: order.index(each.criterion))
    unsure = next((each.note for each in results if each.verdict == "unknown"), None)
    failed = any(each.verdict == "fail" for each in results)
    reason = None if failed else (so_far.reason if so_far.missing else None) or unsure
    # The checks' own summary would list this criterion as not checked.
    notes = [each.note for each in results if each.criterion not in rubric.checks or each.verdict == "fail"]
    judged = {*rubric.checks, *(each.criterion for each in results)}
    if unread := ", ".join(name for name in order if name not in judged):
        notes.append(f"Not judged: {unread}.")
    return so_far.model_copy(
        update={
            "verdict": "fail" if failed else "unknown" if reason else "pass",
            "score": overall_score(results, rubric),
            "reason": reason,
            "critique": " ".join(filter(None, notes)),
            "criteria": tuple(results),
            "findings": (*so_far.findings, *findings),
        }
    )


def interrupted(so_far: Assessment, error: ModelError) -> Assessment:
    """A failure still stands, but half an assessment can neither pass a draft nor score it."""
    failed = so_far.verdict == "fail"
    return so_far.model_copy(
        update={
            "verdict": "fail" if failed else "unknown",
            "score": None,
            "reason": None if failed else str(error),
            "critique": so_far.critique if failed else None,
            "missing": (),
            "error": str(error),
            "raw_reply": raw_reply(error),
        }
    )
