"""Recomputes an assessment under other thresholds or another minimum severity, with no model call."""

from redraft.critics.findings import is_material
from redraft.critics.score import with_thresholds
from redraft.records import Assessment, CriterionResult, Finding, Rubric, Verdict


def is_same_request(one: Rubric, other: Rubric) -> bool:
    """Return whether a critic would be asked the same under both, so its answers serve for either."""
    unasked = ("thresholds", "limits", "scope", "strategy", "release", "description")
    return one.model_copy(update={name: getattr(other, name) for name in unasked}) == other


def needs_a_model(current: Rubric, candidate: Rubric) -> bool:
    """Return whether the candidate changes what only a model critic reads.

    Any other critic would show no gain from it.
    """
    asked = {(each.name, each.question) for each in current.criteria}
    reworded = any((each.name, each.question) not in asked for each in candidate.critic_criteria)
    read = ("examples", "panel", "style_guide")
    return reworded or any(getattr(candidate, name) != getattr(current, name) for name in read)


def rejudge_assessment(found: Assessment, rubric: Rubric) -> Assessment:
    """Return the assessment as it would be under this rubric.

    A panel's vote and an imported verdict cannot be taken again, so only thresholds move those.
    """
    if found.error or not found.criteria:
        return with_thresholds(found, rubric)
    findings, results = found.findings, found.criteria
    if not found.votes:
        findings = tuple(_rejudge_finding(each, rubric) for each in findings)
        results = tuple(_rejudge_criterion(each, findings, rubric) for each in results)
    said = {each.verdict for each in results}
    verdict: Verdict = (
        "fail" if "fail" in said else "unknown" if "unknown" in said or found.missing else "pass"
    )
    reason = (found.reason or "The critic could not judge every criterion.") if verdict == "unknown" else None
    changed = {"verdict": verdict, "reason": reason, "findings": findings, "criteria": results}
    return with_thresholds(found.model_copy(update=changed), rubric)


def _rejudge_finding(finding: Finding, rubric: Rubric) -> Finding:
    if finding.found_by != "critic" or finding.unverified:
        return finding
    blocks = any(each.blocking and each.name == finding.criterion for each in rubric.criteria)
    serious = (finding.severity or 0) >= rubric.limits.min_severity
    return finding.model_copy(update={"blocking": blocks and serious})


def _rejudge_criterion(
    result: CriterionResult, findings: tuple[Finding, ...], rubric: Rubric
) -> CriterionResult:
    own = [each for each in findings if each.criterion == result.criterion and not each.unverified]
    if any(is_material(each, rubric) for each in own):
        return result.model_copy(update={"verdict": "fail"})
    return result.model_copy(update={"verdict": "pass"}) if own and result.verdict == "fail" else result
