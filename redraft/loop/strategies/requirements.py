"""A critic that also holds a text to a plan: to a step's expected result, or to the success criteria."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from redraft.critics import Context, Critic, Pipeline
from redraft.critics.protocol import EMPTY_CONTEXT
from redraft.critics.stages.rubric import RubricCritic
from redraft.loop.steps import LoopSteps
from redraft.models import ChatModel, Reply, Request
from redraft.records import Assessment, Criterion, Finding, Limits, Plan, Rubric, Task

_WORST_FIRST = ("fail", "unknown", "pass")


def with_requirements(
    loop_steps: LoopSteps, requirements: Mapping[str, str], gaps: Sequence[Finding] = ()
) -> LoopSteps:
    """Return the steps with a critic that also checks the requirements.

    `requirements` are statements that must be true of the text, by criterion name.
    """
    critic = _PlanCritic(loop_steps.roles.critic, requirements, loop_steps.rubric.limits, tuple(gaps))
    return replace(loop_steps, roles=replace(loop_steps.roles, critic=critic))


def success_criteria(plan: Plan) -> dict[str, str]:
    return {f"success-{number}": text for number, text in enumerate(plan.success_criteria, 1)}


@dataclass(frozen=True)
class _PlanCritic:
    critic: Critic
    requirements: Mapping[str, str]
    limits: Limits
    gaps: tuple[Finding, ...]
    """Defects that are known beforehand: parts that were never written."""

    @property
    def name(self) -> str:
        return self.critic.name

    def assess(self, task: Task, draft: str, context: Context = EMPTY_CONTEXT) -> Assessment:
        judges: dict[str, ChatModel] = {}

        def ask(model: ChatModel, request: Request) -> Reply:
            if request.role == "critic":
                judges[model.name] = model
            return context.ask(model, request)

        assessment = self.critic.assess(task, draft, context._replace(ask=ask))
        if not judges:
            note = "Not checked against the plan, since that takes a model or a person."
            assessment = assessment.model_copy(update={"critique": _join(assessment.critique, note)})
        elif not assessment.error:
            # By name, since a panel's calls come in no fixed order.
            rubric = self._build_rubric()
            judge = Pipeline(rubric, models=[RubricCritic(rubric, judges[min(judges)])])
            assessment = _merge(assessment, judge.assess(task, draft, Context(ask=context.ask)))
        if not self.gaps:
            return assessment
        failed = {"verdict": "fail", "reason": None, "confirmed_by": None}
        return assessment.model_copy(update={**failed, "findings": self.gaps + assessment.findings})

    def _build_rubric(self) -> Rubric:
        criteria = tuple(
            Criterion(
                name=name, question=f"Is this true of the draft? {' '.join(text.split())}", blocking=True
            )
            for name, text in self.requirements.items()
        )
        return Rubric(name="plan", criteria=criteria, limits=self.limits)


def _merge(general: Assessment, planned: Assessment) -> Assessment:
    """Merge two assessments. The worse verdict stands, and the two scores count equally."""
    verdict = min(general.verdict or "unknown", planned.verdict or "unknown", key=_WORST_FIRST.index)
    scores = [each.score for each in (general, planned) if each.score is not None]
    against_plan = planned.critique and f"Against the plan: {planned.critique}"
    return general.model_copy(
        update={
            "verdict": verdict,
            "score": round(sum(scores) / len(scores), 6) if scores and not planned.error else None,
            "reason": (general.reason or planned.reason) if verdict == "unknown" else None,
            "critique": _join(general.critique, against_plan),
            "criteria": general.criteria + planned.criteria,
            "findings": general.findings + planned.findings,
            "missing": general.missing + planned.missing,
            "confirmed_by": general.confirmed_by if verdict == "pass" else None,
            "error": planned.error,
            "raw_reply": planned.raw_reply,
        }
    )


def _join(*texts: str | None) -> str | None:
    return " ".join(filter(None, texts)) or None
