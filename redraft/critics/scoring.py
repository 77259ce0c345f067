"""From results per criterion to one score."""

from collections.abc import Iterable, Sequence

from redraft.records import CriterionResult, Finding, Rubric


def overall_score(results: Sequence[CriterionResult], rubric: Rubric) -> float | None:
    """The weighted mean of the criteria that have a score."""
    weights = {criterion.name: criterion.weight for criterion in rubric.criteria}
    scored = [(weights[each.criterion], each.score) for each in results if each.score is not None]
    if not scored:
        return None
    mean = sum(weight * score for weight, score in scored) / sum(weight for weight, _ in scored)
    return _rounded(mean)


def findings_score(findings: Iterable[Finding]) -> float:
    """Never reaches 0, so mending one of very many findings still shows as a gain."""
    return _rounded(1 / (1 + sum((finding.severity or 3) / 5 for finding in findings)))


def _rounded(score: float) -> float:
    return min(1.0, float(f"{score:.6g}"))
