"""Fits the thresholds and minimum severity that best agree with people. It calls no model."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, product

import numpy as np

from redraft.records import Assessment, HumanVerdict, Rubric
from redraft.records.rubric import Thresholds
from redraft.tuning.comparison import verdict_credit

Assessor = Callable[[Rubric], Sequence[Assessment]]
"""A function that returns the assessments of the learning drafts under a rubric."""

_MOST_CUTS = 200
_WORTH_A_CHANGE = 0.005
# A band of unknowns must hold enough drafts to show that the mark is little better than a coin on them.
_BAND_DRAFTS, _BAND_RIGHT, _BAND_COST = 5, 0.6, 0.01
_MORE_UNKNOWN = 0.05
"""The rise in unknowns allowed here: half of a replay's, since the held-out drafts will differ."""
_LENIENT, _STRICT = Thresholds(pass_at=0, fail_under=0), Thresholds(pass_at=1, fail_under=1)


def refit(rubric: Rubric, humans: Sequence[HumanVerdict], judge: Assessor) -> Rubric:
    """Return the best-fitting rubric, or the same one if nothing does better.

    `humans` must hold both passes and fails.
    """
    counts = Counter(humans)
    weights = np.array([0.5 / counts[each] for each in humans])
    most_unknown = sum(each.verdict == "unknown" for each in judge(rubric)) + _MORE_UNKNOWN * len(humans)

    def credits(found: Sequence[Assessment]) -> np.ndarray:
        return np.array(
            [verdict_credit(each.verdict, human) for each, human in zip(found, humans, strict=True)]
        )

    def options(base: Rubric) -> Iterator[tuple[float, Rubric]]:
        yield float(weights @ credits(judge(base))), base
        # Asking the critic at both extremes shows which verdicts a threshold is able to move.
        lenient, strict = (judge(base.changed(thresholds=each)) for each in (_LENIENT, _STRICT))
        scores = np.array([np.nan if each.score is None else each.score for each in lenient])
        above, below = credits(lenient), credits(strict)
        cuts = _candidate_cuts(scores)
        merits = [float(weights @ np.where(scores < cut, below, above)) for cut in cuts]
        if merits:
            tied = [cut for cut, merit in zip(cuts, merits, strict=True) if merit >= max(merits) - 1e-9]
            cut = tied[len(tied) // 2]
            room = most_unknown - sum(each.verdict == "unknown" for each in lenient)
            movable = above != below
            right = np.where(scores < cut, below, above)
            bounds, cost = _fit_unknown_band(
                cut, cuts, scores[movable], weights[movable], right[movable], room
            )
            yield max(merits) - cost, base.changed(thresholds=bounds)

    now = rubric.limits.min_severity
    best, chosen = -1.0, rubric
    # The smallest change first, so that a larger one has to earn its place.
    for severity in sorted(range(1, 6), key=lambda each: abs(each - now)):
        for merit, option in options(rubric.with_limits(min_severity=severity)):
            if merit > best + _WORTH_A_CHANGE:
                best, chosen = merit, option
    return chosen


def _fit_unknown_band(
    mark: float,
    cuts: Sequence[float],
    scores: np.ndarray,
    weights: np.ndarray,
    right: np.ndarray,
    room: float,
) -> tuple[Thresholds, float]:
    """Return the widest band about the mark in which it only guesses, and the agreement given up.

    Maximising agreement would never leave a band, since an unknown earns no more than a guess.
    """
    columns = np.array([np.ones(len(scores)), weights, weights * (right - 0.5)])
    under = {cut: columns @ (scores < cut) for cut in cuts}
    widest, found = _BAND_DRAFTS - 1, (mark, mark, 0.0)
    for low, high in product([c for c in cuts if c <= mark], [c for c in cuts if c >= mark]):
        drafts, weight, cost = (under[high] - under[low]).tolist()
        if widest < drafts <= room and cost <= min(_BAND_COST, (_BAND_RIGHT - 0.5) * weight):
            widest, found = drafts, (low, high, cost)
    return Thresholds(fail_under=found[0], pass_at=found[1]), found[2]


def _candidate_cuts(scores: np.ndarray) -> list[float]:
    """Return candidate thresholds: a short number between each two neighbouring scores."""
    pairs = list(pairwise(np.unique(scores[~np.isnan(scores)]).tolist()))
    return [_round_midpoint(low, high) for low, high in pairs[:: len(pairs) // _MOST_CUTS + 1]]


def _round_midpoint(low: float, high: float) -> float:
    middles = (round((low + high) / 2, places) for places in range(2, 8))
    return next((middle for middle in middles if low < middle <= high), high)
