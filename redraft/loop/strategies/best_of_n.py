"""Best-of-N: several drafts, each assessed alone, of which the best becomes round 0."""

from collections.abc import Sequence

from redraft.critics.findings import by_check
from redraft.loop.history import judgement
from redraft.loop.strategies.context import Opening, Step, Work
from redraft.models import ModelError
from redraft.records import Assessment, Finding, Round
from redraft.records.sampling import Candidate

_VERDICTS = ("pass", "unknown", "fail")


def best_of_n(work: Work) -> Opening:
    wanted = work.strategy.samples
    candidates: list[Round] = []
    for number in range(1, wanted + 1):
        yield Step(f"Writing candidate {number} of {wanted}")
        try:
            draft = work.write(work.moves.task, sampled=True)
        except ModelError:
            if not (candidates and work.over_budget):
                raise
            break
        yield Step(f"Assessing candidate {number} of {wanted}")
        candidates.append(_assess_candidate(work, draft, candidates))
        latest = judgement(candidates[-1])
        if latest.error and work.over_budget:
            break
        # A reply that cannot be used costs one candidate its chance. A call that failed can be made again.
        if latest.error and not latest.raw_reply:
            raise ModelError(latest.error)
    best = min(range(len(candidates)), key=lambda position: _rank(judgement(candidates[position])))
    if (error := judgement(candidates[best]).error) and not work.over_budget:
        raise ModelError(error)
    yield work.open_with(candidates[best], candidates=_record_candidates(candidates, best, wanted))
    return None


def _assess_candidate(work: Work, draft: str, field: Sequence[Round]) -> Round:
    """Assess a candidate, or reuse the assessment of an equal one.

    The same text is not paid for twice, nor allowed to beat itself by the critic's noise.
    """
    twin = next((each for each in field if each.draft == draft and not judgement(each).error), None)
    return twin or work.uncharged(work.moves.assess(Round(number=0, draft=draft, author="writer")))


def blocking(assessment: Assessment) -> list[Finding]:
    return [each for each in assessment.findings if each.blocking and not (each.unverified or each.stale)]


def _rank(assessment: Assessment) -> tuple[float, ...]:
    """Return a sort key, lowest best. The score comes last, so it never makes up for a blocking defect."""
    defects = blocking(assessment)
    return (
        assessment.error is not None,
        sum(map(by_check, defects)),
        len(defects),
        _VERDICTS.index(assessment.verdict or "unknown"),
        1 if assessment.score is None else -assessment.score,
    )


def _record_candidates(field: Sequence[Round], best: int, wanted: int) -> tuple[Candidate, ...]:
    judged = [judgement(each) for each in field]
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
    elif blocking(winner):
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
    defects = blocking(loser)
    if _rank(loser)[1:3] > _rank(winner)[1:3]:
        worst = next(filter(by_check, defects), defects[0])
        what = "required check" if by_check(worst) else "blocking criterion"
        return f"It fails the {what} {worst.criterion}, which no score makes up for."
    if loser.verdict != winner.verdict:
        return "It has a worse verdict than the chosen one."
    if loser.score is None:
        return "It has no score."
    return (
        "It ties with the chosen one." if loser.score == winner.score else "It scores below the chosen one."
    )
