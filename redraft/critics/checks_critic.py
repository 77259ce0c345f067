"""The critic that needs no model: the rubric's checks."""

from collections.abc import Sequence

from redraft.checks import CHECKS, applies
from redraft.critics.findings import is_material, worst_first
from redraft.critics.protocol import FIRST_LOOK, Context
from redraft.critics.scoring import findings_score, overall_score
from redraft.critics.weighing import weighed
from redraft.records import Assessment, Criterion, CriterionResult, Finding, Rubric, Task, Verdict, content_id
from redraft.records.wording import counted, in_words

_NEEDS_SOURCE = "A source to check the draft against"


class ChecksCritic:
    name = "checks"

    def __init__(self, rubric: Rubric) -> None:
        self._rubric = rubric

    def assess(self, task: Task, draft: str, context: Context = FIRST_LOOK) -> Assessment:
        found = self.sure_part(task, draft)
        return weighed(found, task, draft, self._rubric) if draft.strip() else found

    def sure_part(self, task: Task, draft: str) -> Assessment:
        """What the checks are sure of, for a model to build on. It has no doubts, and no thresholds apply."""
        task = task.under(self._rubric.constraints)
        checked = {
            criterion: _run(criterion, task, draft)
            for criterion in self._rubric.criteria
            if criterion.name in self._rubric.checks and applies(criterion.name, task, draft)
        }
        results = [self._result(criterion, own) for criterion, own in checked.items()]
        findings = [finding for own in checked.values() for finding in own]
        missing = (_NEEDS_SOURCE,) if self._rubric.needs_sources and not task.sources else ()
        failed = any(result.verdict == "fail" for result in results)
        reason = None if failed else _why_unsure(draft, results, missing)
        verdict: Verdict = "fail" if failed else "unknown" if reason else "pass"
        return Assessment(
            verdict=verdict,
            score=overall_score(results, self._rubric),
            reason=reason,
            critique=f"{reason or self._summary(results, findings)} {self._left_out(results)}".strip(),
            criteria=tuple(results),
            findings=tuple(findings),
            missing=missing,
        )

    def _result(self, criterion: Criterion, findings: Sequence[Finding]) -> CriterionResult:
        failed = any(is_material(finding, self._rubric) for finding in findings)
        return CriterionResult(
            criterion=criterion.name,
            verdict="fail" if failed else "pass",
            score=findings_score(findings),
            blocking=criterion.blocking,
            note=f"The check found {_counted(len(findings), 'defect' if failed else 'minor point')}.",
        )

    def _summary(self, results: Sequence[CriterionResult], findings: Sequence[Finding]) -> str:
        material = worst_first(findings, self._rubric)
        if not material:
            names = in_words([result.criterion for result in results], "or")
            return f"The checks found no {'material ' if findings else ''}defect in {names}."
        lead = "." if len(material) == 1 else ". The worst:"
        return f"The checks found {_counted(len(material), 'defect')}{lead} {findings[material[0]].problem}"

    def _left_out(self, results: Sequence[CriterionResult]) -> str:
        checked = {result.criterion for result in results}
        idle = [name for name in self._rubric.checks if name not in {*checked, "constraints"}]
        unread = [each.name for each in self._rubric.criteria if each.name not in self._rubric.checks]
        sentences = [
            f"Nothing to check for {in_words(idle, 'or')}." if idle and results else "",
            f"Not checked, since that takes a model or a person: {in_words(unread, 'or')}." if unread else "",
        ]
        return " ".join(sentences).strip()


def _run(criterion: Criterion, task: Task, draft: str) -> list[Finding]:
    origin = {"found_by": f"{criterion.name} check", "draft_id": content_id(draft)}
    return [
        finding.model_copy(update={**origin, "blocking": finding.blocking and criterion.blocking})
        for finding in CHECKS[criterion.name](task, draft)
    ]


def _why_unsure(draft: str, results: Sequence[CriterionResult], missing: Sequence[str]) -> str | None:
    if not draft.strip():
        return "The draft is empty."
    if missing:
        return "There is no source to check the draft against."
    return None if results else "None of the rubric's checks applies to this draft."


def _counted(number: int, noun: str) -> str:
    return counted(number, noun) if number else f"no {noun}s"
