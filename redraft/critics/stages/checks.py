"""Runs the rubric's checks: the first stage, which needs no model."""

from collections.abc import Mapping, Sequence

from redraft.checks import AGAINST_SOURCES, CHECKS, applies
from redraft.critics.findings import is_material, rank_material_findings
from redraft.critics.score import findings_score, overall_score
from redraft.records import Assessment, Criterion, CriterionResult, Finding, Rubric, Task, Verdict, content_id
from redraft.records.wording import format_count, join_words

_NEEDS_SOURCE = "A source to check the draft against"


def run_checks(rubric: Rubric, task: Task, draft: str) -> Assessment:
    """Return an assessment from the checks' sure findings. It has no doubts, and no thresholds apply."""
    task = task.under(rubric.constraints)
    ran = [each for each in rubric.criteria if each.name in rubric.checks and applies(each.name, task, draft)]
    findings = [
        finding for each in ran for finding in _run_check(each, task, draft) if finding.strength != "doubt"
    ]
    missing = (_NEEDS_SOURCE,) if rubric.needs_sources and not task.sources else ()
    results = [_build_result(each, findings, rubric) for each in ran]
    failed = any(result.verdict == "fail" for result in results)
    reason = None if failed else _reason_unknown(draft, results, missing)
    summary = reason or _summarise(results, findings, rubric)
    return Assessment(
        verdict=_decide_verdict(results, reason),
        score=overall_score(results, rubric),
        reason=reason,
        critique=f"{summary} {_describe_unchecked(results, rubric)}".strip(),
        criteria=tuple(results),
        findings=tuple(findings),
        missing=missing,
    )


def find_doubts(rubric: Rubric, task: Task, draft: str) -> tuple[Finding, ...]:
    """Return what the checks noticed and cannot be sure of."""
    if task.format == "code":
        return ()
    asked = (each for each in rubric.criteria if each.name in rubric.checks and each.name in AGAINST_SOURCES)
    return tuple(
        finding for each in asked for finding in _run_check(each, task, draft) if finding.strength == "doubt"
    )


def with_cleared(found: Assessment, reasons: Mapping[int, str], rubric: Rubric) -> Assessment:
    """Return the assessment with the findings at these positions set aside, each for its reason."""
    if not reasons:
        return found
    findings = [
        each.model_copy(update={"unverified": reasons[at], "blocking": False}) if at in reasons else each
        for at, each in enumerate(found.findings)
    ]
    checks = {each.name: each for each in rubric.criteria if each.name in rubric.checks}
    results = [
        _build_result(checks[each.criterion], findings, rubric) if each.criterion in checks else each
        for each in found.criteria
    ]
    verdict = _decide_verdict(
        results, unsure := next((each.note for each in results if each.verdict == "unknown"), None)
    )
    judged = {
        "verdict": verdict,
        "score": overall_score(results, rubric),
        "reason": unsure if verdict == "unknown" else None,
    }
    return found.model_copy(update={**judged, "criteria": tuple(results), "findings": tuple(findings)})


def keep_cleared(found: Assessment, earlier: Assessment | None, rubric: Rubric) -> Assessment:
    """Return the assessment with what a model cleared in an earlier draft cleared again."""
    before = earlier.findings if earlier else ()
    cleared = {(each.quote, each.passage): each.unverified for each in before if each.strength == "absent"}
    absent = ((at, each) for at, each in enumerate(found.findings) if each.strength == "absent")
    return with_cleared(
        found, {at: why for at, each in absent if (why := cleared.get((each.quote, each.passage)))}, rubric
    )


def _run_check(criterion: Criterion, task: Task, draft: str) -> list[Finding]:
    origin = {"found_by": f"{criterion.name} check", "draft_id": content_id(draft)}
    return [
        finding.model_copy(update={**origin, "blocking": finding.blocking and criterion.blocking})
        for finding in CHECKS[criterion.name](task, draft)
    ]


def _build_result(criterion: Criterion, findings: Sequence[Finding], rubric: Rubric) -> CriterionResult:
    own = [each for each in findings if each.criterion == criterion.name and not each.unverified]
    failed, noun = any(is_material(each, rubric) for each in own), "minor point"
    noun = "defect" if failed else noun
    return CriterionResult(
        criterion=criterion.name,
        verdict="fail" if failed else "pass",
        score=findings_score(own),
        blocking=criterion.blocking,
        note=f"The check found {format_count(len(own), noun) if own else f'no {noun}s'}.",
    )


def _decide_verdict(results: Sequence[CriterionResult], unsure: str | None) -> Verdict:
    return "fail" if any(each.verdict == "fail" for each in results) else "unknown" if unsure else "pass"


def _summarise(results: Sequence[CriterionResult], findings: Sequence[Finding], rubric: Rubric) -> str:
    material = rank_material_findings(findings, rubric)
    if not material:
        names = join_words([result.criterion for result in results], "or")
        return f"The checks found no {'material ' if findings else ''}defect in {names}."
    lead = "." if len(material) == 1 else ". The worst:"
    return f"The checks found {format_count(len(material), 'defect')}{lead} {findings[material[0]].problem}"


def _describe_unchecked(results: Sequence[CriterionResult], rubric: Rubric) -> str:
    checked = {result.criterion for result in results}
    inapplicable = [name for name in rubric.checks if name not in {*checked, "constraints"}]
    unread = [each.name for each in rubric.criteria if each.name not in rubric.checks]
    sentences = [
        f"Nothing to check for {join_words(inapplicable, 'or')}." if inapplicable and results else "",
        f"Not checked, since that takes a model or a person: {join_words(unread, 'or')}." if unread else "",
    ]
    return " ".join(sentences).strip()


def _reason_unknown(draft: str, results: Sequence[CriterionResult], missing: Sequence[str]) -> str | None:
    if not draft.strip():
        return "The draft is empty."
    if missing:
        return "There is no source to check the draft against."
    return None if results else "None of the rubric's checks applies to this draft."
