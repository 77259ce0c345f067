"""Combines a model's report with what the checks and the verifier found."""

from collections.abc import Sequence

from redraft.checks.figures.mentions import find_mentions
from redraft.critics.findings import is_material, verify_finding
from redraft.critics.reply_schema import CriticReport, ReportedResult
from redraft.critics.score import findings_score, overall_score
from redraft.critics.stages.checks import with_cleared
from redraft.evidence.parsing import parse_text
from redraft.records import Assessment, Criterion, CriterionResult, Finding, Rubric, Task, Verdict
from redraft.text.anchor import locate
from redraft.text.words import terms_and_numbers


def combine_report(
    checked: Assessment, report: CriticReport, task: Task, draft: str, rubric: Rubric
) -> Assessment:
    """Return the assessment with the model's report added, as far as that can be verified."""
    checked = with_cleared(checked, _find_cleared(checked, report, task), rubric)
    reported = (Finding(**each.model_dump(), found_by="critic") for each in report.findings)
    findings = [*checked.findings]
    for finding in (verify_finding(each, task, draft, rubric) for each in reported):
        if not any(_is_duplicate(finding, earlier) for earlier in findings):
            findings.append(finding)
    results = [
        result
        for each in rubric.criteria
        if (result := _build_result(each, checked, report, findings, rubric))
    ]
    failed = any(result.verdict == "fail" for result in results)
    reason = None if failed else _reason_unknown(results, report, checked)
    verdict: Verdict = "fail" if failed else "unknown" if reason else "pass"
    missing = checked.missing or tuple(text for text in report.missing if text.strip())
    return Assessment(
        verdict=verdict,
        score=overall_score(results, rubric),
        reason=reason,
        critique=prefix_failed_checks(checked, report.critique),
        criteria=tuple(results),
        findings=tuple(findings),
        preserve=tuple(text for text in report.preserve if text.strip()),
        missing=() if verdict == "pass" else missing,
        claims=checked.claims,
        outside=checked.outside,
    )


def _find_cleared(checked: Assessment, report: CriticReport, task: Task) -> dict[int, str]:
    """Return why each absent finding is cleared, by position, where the model quoted its real origin."""
    reasons = {}
    for at, finding in enumerate(checked.findings):
        for cleared in report.cleared if finding.strength == "absent" and not finding.unverified else ():
            quotes = [quote for quote in cleared.evidence if terms_and_numbers(quote)]
            is_real = all(any(locate(quote, source.text) for source in task.sources) for quote in quotes)
            # Any true sentence can be quoted, but only one with a figure can yield another.
            has_figure = finding.criterion != "figures" or any(
                find_mentions(parse_text(each)) for each in quotes
            )
            if quotes and is_real and has_figure and locate(finding.quote or "", cleared.quote):
                shown = "; ".join(f"“{quote}”" for quote in quotes)
                reasons[at] = f"The critic traced it to the source: {shown}. {cleared.working}".strip()
    return reasons


def _is_duplicate(finding: Finding, earlier: Finding) -> bool:
    same_place = finding.span is not None and finding.span == earlier.span
    no_worse = (finding.severity or 0) <= (earlier.severity or 0)
    return same_place and no_worse and finding.criterion == earlier.criterion and not earlier.unverified


def _build_result(
    criterion: Criterion,
    checked: Assessment,
    report: CriticReport,
    findings: Sequence[Finding],
    rubric: Rubric,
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
    verdict = "fail" if failed else _verdict_without_material_finding(said, own)
    return result.model_copy(update={"verdict": verdict, "score": said.score, "note": said.note})


def _verdict_without_material_finding(said: ReportedResult, findings: Sequence[Finding]) -> Verdict:
    """Return the verdict on a criterion that has no material finding.

    The model's fail becomes a pass if its worst finding is verified but minor, and otherwise unknown.
    """
    if said.verdict != "fail":
        return said.verdict
    worst = max(findings, key=lambda finding: (finding.severity or 0, not finding.unverified), default=None)
    return "pass" if worst and not worst.unverified else "unknown"


def _reason_unknown(
    results: Sequence[CriterionResult], report: CriticReport, checked: Assessment
) -> str | None:
    if checked.missing or any(result.verdict == "unknown" for result in checked.criteria):
        return checked.reason
    unsure = [result.criterion for result in results if result.verdict == "unknown"]
    unproven = [
        said.criterion for said in report.criteria if said.verdict == "fail" and said.criterion in unsure
    ]
    if unproven:
        return f"The critic failed {', '.join(unproven)}, but gave no finding that could be verified."
    return f"The critic could not judge {', '.join(unsure)}." if unsure else None


def prefix_failed_checks(checked: Assessment, said: str | None) -> str | None:
    """Return the model's critique, prefixed with the criteria that the checks failed.

    Alone, the model's words could read as a pass.
    """
    failed = ", ".join(result.criterion for result in checked.criteria if result.verdict == "fail")
    who = "the checks or the verifier" if checked.claims else "the checks"
    return f"{f'Failed by {who}: {failed}.' if failed else ''} {said or ''}".strip() or None
