"""With no model to read the draft, the checks' own score and doubts decide between the three verdicts."""

from redraft.checks.calibration import chance_good, fitted_thresholds
from redraft.checks.grounding import doubts, has_open_question
from redraft.checks.support import is_readable
from redraft.critics.findings import is_material
from redraft.critics.scoring import findings_score, is_settled, with_thresholds
from redraft.records import Assessment, Rubric, Task, Verdict, content_id

_GROUNDING = "grounding"
_AGAINST_SOURCES = ("figures", "citations", _GROUNDING)


def weighed(found: Assessment, task: Task, draft: str, rubric: Rubric) -> Assessment:
    """`found` holds what is sure. Unless the grounding check ran, its score only counts findings."""
    own = next((each for each in found.criteria if each.criterion == _GROUNDING), None)
    if own is None or _GROUNDING not in rubric.checks or found.error:
        return with_thresholds(found, rubric)
    material = [each for each in found.findings if is_material(each, rubric)]
    faults = [each for each in material if each.criterion in _AGAINST_SOURCES]
    chance = chance_good(task, draft, len(faults))
    score = chance * findings_score(each for each in material if each.criterion not in _AGAINST_SOURCES)
    # The criterion speaks for itself: a wrong figure is another criterion's fault.
    alone = chance_good(task, draft, sum(each.criterion == _GROUNDING for each in faults))
    verdict, why = _verdict(alone, task, draft, rubric)
    result = own.model_copy(update={"score": _rounded(alone)})
    if own.verdict != "fail":
        # A score is an estimate, so it blocks nothing.
        blocking = own.blocking and verdict == "pass"
        result = result.model_copy(update={"verdict": verdict, "note": why or own.note, "blocking": blocking})
    origin = {"found_by": f"{_GROUNDING} check", "draft_id": content_id(draft)}
    raised = [] if verdict == "pass" and not faults else doubts(task, draft, faults)
    changes: dict[str, object] = {
        "score": _rounded(score),
        "criteria": tuple(result if each is own else each for each in found.criteria),
        "findings": (*found.findings, *(each.model_copy(update=origin) for each in raised)),
    }
    if found.verdict == "pass" and why:
        changes |= {"verdict": verdict, "reason": why if verdict == "unknown" else None, "critique": why}
    scored = found.model_copy(update=changes)
    is_open = found.verdict == "fail" and not faults and not is_settled(found, rubric)
    return with_thresholds(scored, rubric) if is_open else scored


def _verdict(chance: float, task: Task, draft: str, rubric: Rubric) -> tuple[Verdict, str | None]:
    """With the reason for any but a pass."""
    verdict = (rubric.thresholds or fitted_thresholds()).verdict(_rounded(chance))
    if verdict != "pass" and not is_readable(task, draft):
        return "unknown", "The checks can weigh only English wording, so this draft needs a reader."
    if verdict == "fail":
        return "fail", "The wording strays far from the sources. The likeliest faults are listed first."
    if verdict == "unknown" or (rubric.thresholds is None and has_open_question(task, draft)):
        return "unknown", "The checks found no sure fault, but cannot vouch for the draft. It needs a reader."
    return "pass", None


def _rounded(score: float) -> float:
    return float(f"{score:.6g}")
