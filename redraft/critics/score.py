"""Combines the results per criterion into one score, and turns a score into a verdict."""

from collections.abc import Iterable, Sequence

from redraft.records import Assessment, CriterionResult, Finding, Rubric


def overall_score(results: Sequence[CriterionResult], rubric: Rubric) -> float | None:
    """Return the weighted mean of the criteria that have a score, halved if a check has failed."""
    weights = {criterion.name: criterion.weight for criterion in rubric.criteria}
    scored = [(weights[each.criterion], each.score) for each in results if each.score is not None]
    if not scored:
        return None
    mean = sum(weight * score for weight, score in scored) / sum(weight for weight, _ in scored)
    # In a mean of many criteria, one wrong figure would cost a few hundredths.
    by_code = {*rubric.checks, *rubric.outside_checks, rubric.verification and rubric.verification.criterion}
    failed = any(each.verdict == "fail" and each.criterion in by_code for each in results)
    return round_score(mean / 2 if failed else mean)


def findings_score(findings: Iterable[Finding]) -> float:
    """Return a score that falls with the findings' number and severity.

    It never reaches 0, so mending one of very many findings still shows as a gain.
    """
    return round_score(1 / (1 + sum((finding.severity or 3) / 5 for finding in findings)))


def with_thresholds(found: Assessment, rubric: Rubric) -> Assessment:
    """Return the assessment with the verdict that the rubric's thresholds, if any, give to its score."""
    bounds, score = rubric.thresholds, found.score
    if bounds is None or score is None or is_final(found, rubric):
        return found
    verdict = bounds.verdict(score)
    if verdict == found.verdict != "unknown":
        return found
    where = {
        "pass": f"reaches the rubric's pass mark of {bounds.pass_at:g}",
        "fail": f"is under the rubric's fail mark of {bounds.fail_under:g}",
        "unknown": f"is between the rubric's marks for a fail and a pass, "
        f"{bounds.fail_under:g} and {bounds.pass_at:g}",
    }
    said = f"The score of {score:.3g} {where[verdict]}."
    return found.model_copy(
        update={
            "verdict": verdict,
            "reason": said if verdict == "unknown" else None,
            "critique": f"{said} {found.critique or ''}".strip(),
        }
    )


def is_final(found: Assessment, rubric: Rubric) -> bool:
    """Return whether no score may change the verdict: a failure blocks, or a judgement could not be made."""
    if found.error or (found.verdict == "unknown" and found.missing):
        return True
    blocking = [result for result in found.criteria if result.blocking]
    if found.verdict == "unknown":
        return any(each.verdict == "unknown" and each.criterion not in rubric.checks for each in blocking)
    return found.verdict == "fail" and (
        any(each.verdict == "fail" and each.criterion in rubric.checks for each in blocking)
        or any(each.blocking and not each.unverified and not each.stale for each in found.findings)
        or any(not run.passed for run in found.outside)
    )


def round_score(score: float) -> float:
    """Return the score to six figures, so that it is stored the same on every machine."""
    return min(1.0, float(f"{score:.6g}"))
