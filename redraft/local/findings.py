"""What the local critic tells a person about each claim."""

from collections.abc import Sequence
from typing import NamedTuple

from redraft.critics.findings import VERIFIER
from redraft.local.examine import Examined
from redraft.local.risk import WORTH_A_LOOK, Fitted
from redraft.records import Criterion, Finding, Rubric, Task, content_id
from redraft.records.assessment import Claim, ClaimVerdict
from redraft.text.spans import overlap

_MOST_DOUBTS = 5
_MOST_WORDS = 5


class Judged(NamedTuple):
    claim: Examined
    chance: float
    """That it has a fault."""
    sure: bool


def ranked(claims: Sequence[Examined], fitted: Fitted) -> list[Judged]:
    """The claims that were read, the likeliest fault first. None that the model supports is a sure one."""
    judged = [
        Judged(
            each,
            chance := fitted.chance_faulted(each),
            chance >= fitted.sure_at and each.reading.supports < 0.5,
        )
        for each in claims
        if each.reading
    ]
    return sorted(judged, key=lambda each: -each.chance)


def findings(
    judged: Sequence[Judged],
    settled: Sequence[Finding],
    task: Task,
    draft: str,
    criterion: Criterion,
    rubric: Rubric,
) -> list[Finding]:
    """The sure ones, then the doubts. A claim in which a check found a fault is left to that finding."""
    taken = [each.span for each in settled if each.span]
    open_ = [each for each in judged if not any(overlap(each.claim.statement.span, span) for span in taken)]
    sure = [each for each in open_ if each.sure]
    unsure = [each for each in open_ if not each.sure]
    doubts = [each for each in unsure if each.chance >= WORTH_A_LOOK] or ([] if sure or taken else unsure[:1])
    return [_finding(each, task, draft, criterion, rubric) for each in (*sure, *doubts[:_MOST_DOUBTS])]


def records(claims: Sequence[Examined], judged: Sequence[Judged], draft: str) -> tuple[Claim, ...]:
    by_span = {each.claim.statement.span: each for each in judged}
    found = []
    for claim in claims:
        start, end = claim.statement.span
        verdict, note = _ruling(claim, by_span.get((start, end)))
        passage = claim.passage if claim.reading else None
        found.append(
            Claim(text=draft[start:end], start=start, end=end, verdict=verdict, passage=passage, note=note)
        )
    return tuple(found)


def _ruling(claim: Examined, judged: Judged | None) -> tuple[ClaimVerdict, str | None]:
    if judged is None or claim.reading is None:
        return "unknown", claim.unread
    supported = claim.reading.supports >= 0.5 and judged.chance < WORTH_A_LOOK
    verdict: ClaimVerdict = "unsupported" if judged.sure else "supported" if supported else "unknown"
    return verdict, f"The chance of a fault is about {_percent(judged.chance)}."


def _finding(judged: Judged, task: Task, draft: str, criterion: Criterion, rubric: Rubric) -> Finding:
    claim, sure = judged.claim, judged.sure
    (start, end), at = claim.statement.span, claim.passage
    if claim.reading and claim.reading.contradicts >= 0.5:
        problem = "The source contradicts this." if sure else "The source may contradict this."
        fix = "Say what the passage says, or remove the sentence."
    else:
        problem = "The source does not support this." if sure else "The source may not support this."
        fix = "Remove the sentence, or add a source that says it."
    return Finding(
        criterion=criterion.name,
        problem=f"{problem} {_detail(claim)}".strip(),
        quote=draft[start:end],
        start=start,
        end=end,
        passage=at,
        evidence=task.sources[at.source - 1].text[at.start : at.end] if at else None,
        severity=max(4, rubric.limits.min_severity) if sure else None,
        blocking=sure and criterion.blocking,
        fix=fix if sure else "Check it against the source, and remove what the source does not say.",
        found_by=VERIFIER,
        unverified=None if sure else f"The chance of a fault is about {_percent(judged.chance)}.",
        draft_id=content_id(draft),
    )


def _detail(claim: Examined) -> str:
    """The model does not say which words it objects to, and the checks may know."""
    if claim.checked is None:
        return ""
    span = claim.statement.span
    if flaw := next((each for each in claim.checked.flaws if overlap(each.span, span)), None):
        return flaw.problem
    words = list(dict.fromkeys(f"“{each.written}”" for each in claim.checked.new if overlap(each[:2], span)))
    more = f" and {len(words) - _MOST_WORDS} more" if len(words) > _MOST_WORDS else ""
    return f"Not in the source: {', '.join(words[:_MOST_WORDS])}{more}." if words else ""


def _percent(chance: float) -> str:
    return f"{min(max(chance, 0.01), 0.99):.0%}"
