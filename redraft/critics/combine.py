"""One assessment from what the checks and the verifier found, and what a model reported."""

from collections.abc import Sequence

from redraft.critics.findings import is_material, verified
from redraft.critics.reply import Report, ReportedResult
from redraft.critics.scoring import findings_score, overall_score
from redraft.records import Assessment, Criterion, CriterionResult, Finding, Rubric, Task, Verdict


def combine(checked: Assessment, report: Report, task: Task, draft: str, rubric: Rubric) -> Assessment:
    reported = (Finding(**each.model_dump(), found_by="critic") for each in report.findings)
    findings = [*checked.findings]
    for finding in (verified(each, task, draft, rubric) for each in reported):
        if not any(_repeats(finding, earlier) for earlier in findings):
            findings.append(finding)
    results = [
        result for each in rubric.criteria if (result := _result(each, checked, report, findings, rubric))
    ]
    failed = any(result.verdict == "fail" for result in results)
    reason = None if failed else _why_unsure(results, report, checked)
    verdict: Verdict = "fail" if failed else "unknown" if reason else "pass"
    missing = checked.missing or tuple(text for text in report.missing if text.strip())
    return Assessment(
        verdict=verdict,
        score=overall_score(results, rubric),
        reason=reason,
        critique=critique_after(checked, report.critique),
        criteria=tuple(results),
        findings=tuple(findings),
        preserve=tuple(text for text in report.preserve if text.strip()),
        missing=() if verdict == "pass" else missing,
        claims=checked.claims,
        outside=checked.outside,
    )


def _repeats(finding: Finding, earlier: Finding) -> bool:
    same_place = finding.span is not None and finding.span == earlier.span
    no_worse = (finding.severity or 0) <= (earlier.severity or 0)
    return same_place and no_worse and finding.criterion == earlier.criterion and not earlier.unverified


def _result(
    criterion: Criterion, checked: Assessment, report: Report, findings: Sequence[Finding], rubric: Rubric
) -> CriterionResult | None:
    own = [finding for finding in findings if finding.criterion == criterion.name]
    failed = any(is_material(finding, rubric) for finding in own)
    result = CriterionResult(
        criterion=criterion.name, verdict="fail" if failed else "pass", blocking=criterion.blocking
    )
    if criterion not in rubric.critic_criteria:
        # Whatever the model says of such a criterion, it can only add findings to the check's.
        ran = next((each for each in checked.criteria if each.criterion == criterion.name), None)
        if ran is None and not failed:
            return None
        if ran and criterion.name not in rubric.checks:
            return ran.model_copy(update={"verdict": "fail"}) if failed else ran
        score = findings_score(finding for finding in own if not finding.unverified)
        note = ran.note if ran and ran.score == score else None
        return result.model_copy(update={"score": score, "note": note})
    said = next(each for each in report.criteria if each.criterion == criterion.name)
    verdict = "fail" if failed else _without_material_finding(said, own)
    return result.model_copy(update={"verdict": verdict, "score": said.score, "note": said.note})


def _without_material_finding(said: ReportedResult, findings: Sequence[Finding]) -> Verdict:
    if said.verdict != "fail":
        return said.verdict
    worst = max(findings, key=lambda finding: (finding.severity or 0, not finding.unverified), default=None)
    return "pass" if worst and not worst.unverified else "unknown"


def _why_unsure(results: Sequence[CriterionResult], report: Report, checked: Assessment) -> str | None:
    if checked.missing or any(result.verdict == "unknown" for result in checked.criteria):
        return checked.reason
    unsure = [result.criterion for result in results if result.verdict == "unknown"]
    unproven = [
        said.criterion for said in report.criteria if said.verdict == "fail" and said.criterion in unsure
    ]
    if unproven:
        return f"The critic failed {', '.join(unproven)}, but gave no finding that could be verified."
    return f"The critic could not judge {', '.join(unsure)}." if unsure else None


def critique_after(checked: Assessment, said: str | None) -> str | None:
    """The model is told not to repeat the checks, so alone its words could read as a pass."""
    failed = ", ".join(result.criterion for result in checked.criteria if result.verdict == "fail")
    who = "the checks or the verifier" if checked.claims else "the checks"
    return f"{f'Failed by {who}: {failed}.' if failed else ''} {said or ''}".strip() or None
