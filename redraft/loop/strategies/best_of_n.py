"""Best-of-N: several drafts, each assessed alone, of which the best becomes round 0."""

from collections.abc import Sequence

from redraft.critics.findings import is_from_check
from redraft.loop.history import assessment_of
from redraft.loop.strategies.context import FirstDraftEvents, StatusNote, StrategyContext
from redraft.models import ModelError
from redraft.records import Assessment, Finding, Round
from redraft.records.sampling import Candidate

_VERDICTS = ("pass", "unknown", "fail")


def best_of_n(context: StrategyContext) -> FirstDraftEvents:
    wanted = context.strategy.samples
    candidates: list[Round] = []
    for number in range(1, wanted + 1):
        yield StatusNote(f"Writing candidate {number} of {wanted}")
        try:
            draft = context.write(context.loop_steps.task, sampled=True)
        except ModelError:
            if not (candidates and context.over_budget):
                raise
            break
        yield StatusNote(f"Assessing candidate {number} of {wanted}")
        candidates.append(_assess_candidate(context, draft, candidates))
        latest = assessment_of(candidates[-1])
        if latest.error and context.over_budget:
            break
        # A reply that cannot be used costs one candidate its chance. A call that failed can be made again.
        if latest.error and not latest.raw_reply:
            raise ModelError(latest.error)
    best = min(range(len(candidates)), key=lambda position: _rank(assessment_of(candidates[position])))
    if (error := assessment_of(candidates[best]).error) and not context.over_budget:
        raise ModelError(error)
    yield context.add_first_round(candidates[best], candidates=_record_candidates(candidates, best, wanted))
    return None


def _assess_candidate(context: StrategyContext, draft: str, field: Sequence[Round]) -> Round:
    """Assess a candidate, or reuse the assessment of an equal one.

    The same text is not paid for twice, nor allowed to beat itself by the critic's noise.
    """
    twin = next((each for each in field if each.draft == draft and not assessment_of(each).error), None)
    return twin or context.hold_calls(
        context.loop_steps.assess(Round(number=0, draft=draft, author="writer"))
    )


def blocking_findings(assessment: Assessment) -> list[Finding]:
    return [each for each in assessment.findings if each.blocking and not (each.unverified or each.stale)]


def _rank(assessment: Assessment) -> tuple[float, ...]:
    """Return a sort key, lowest best. The score comes last, so it never makes up for a blocking defect."""
    defects = blocking_findings(assessment)
    return (
        assessment.error is not None,
        sum(map(is_from_check, defects)),
        len(defects),
        _VERDICTS.index(assessment.verdict or "unknown"),
        1 if assessment.score is None else -assessment.score,
    )


def _record_candidates(field: Sequence[Round], best: int, wanted: int) -> tuple[Candidate, ...]:
    judged = [assessment_of(each) for each in field]
    return tuple(
        Candidate(
            draft=each.draft,
            assessment=each.assessment,
            chosen=position == best,
            reason=_explain_win(judged, best, wanted)
            if position == best
            else _explain_loss(judged[position], judged[best]),
        )
        for position, each in enumerate(field)
    )


def _explain_win(judged: Sequence[Assessment], best: int, wanted: int) -> str:
    winner = judged[best]
    if winner.error:
        reason = "No candidate could be assessed."
    elif blocking_findings(winner):
        reason = "No assessed candidate is free of blocking defects. This one has the least to mend."
    elif sum(_rank(each) == _rank(winner) for each in judged) > 1:
        reason = "It ties for the best, and was written first."
    else:
        reason = "It has the best verdict and score among those with no blocking defect."
    short = f" The budget allowed {len(judged)} of the {wanted} candidates." if len(judged) < wanted else ""
    return reason + short


def _explain_loss(loser: Assessment, winner: Assessment) -> str:
    if loser.error:
        return "It could not be assessed."
    defects = blocking_findings(loser)
    if _rank(loser)[1:3] > _rank(winner)[1:3]:
        worst = next(filter(is_from_check, defects), defects[0])
        what = "required check" if is_from_check(worst) else "blocking criterion"
        return f"It fails the {what} {worst.criterion}, which no score makes up for."
    if loser.verdict != winner.verdict:
        return "It has a worse verdict than the chosen one."
    if loser.score is None:
        return "It has no score."
    return (
        "It ties with the chosen one." if loser.score == winner.score else "It scores below the chosen one."
    )
