"""Adds a stage's result, or its failure, to an assessment."""

from collections.abc import Sequence

from redraft.critics.json_request import raw_reply_of
from redraft.critics.score import overall_score
from redraft.models import ModelError
from redraft.records import Assessment, Criterion, CriterionResult, Finding, Rubric


def with_result(
    so_far: Assessment, result: CriterionResult, findings: Sequence[Finding], rubric: Rubric
) -> Assessment:
    """Return the assessment with one more criterion answered."""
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


def with_error(so_far: Assessment, error: ModelError) -> Assessment:
    """Return the assessment after a failed call, with no score and no pass. An earlier fail stands."""
    failed = so_far.verdict == "fail"
    return so_far.model_copy(
        update={
            "verdict": "fail" if failed else "unknown",
            "score": None,
            "reason": None if failed else str(error),
            "critique": so_far.critique if failed else None,
            "missing": (),
            "error": str(error),
            "raw_reply": raw_reply_of(error),
        }
    )


def with_missing_sources(so_far: Assessment, criterion: Criterion, rubric: Rubric) -> Assessment:
    """Return the assessment with a verifier's criterion left open, for want of a source."""
    note = "There is no source to verify the claims against."
    result = CriterionResult(
        criterion=criterion.name, verdict="unknown", blocking=criterion.blocking, note=note
    )
    found = with_result(so_far, result, (), rubric)
    missing = so_far.missing or ("A source to verify the claims against",)
    return found.model_copy(
        update={"missing": missing, "score": found.score if found.verdict == "fail" else None}
    )
