"""Finds the lowest score at which drafts can skip review, and watches that the bound still holds.

This is "Learn then Test" (Angelopoulos and others, 2021), as Jung and others (2024) use it in "Trust or
Escalate": thresholds are tested in a fixed order, from strict to lax, up to the first that fails.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from math import ceil, log
from typing import NamedTuple

from redraft.records import RoundFacts

CONFIDENCE = 0.9
LEVEL = 0.05
"""Each test's level. It is under 10%, since people look again as labels come in, and stop when it suits."""
ANY_PASS = 0.0
"""The one threshold of a critic that gives no scores."""
_FIRST_SHARE, _STEP = 0.38, 0.025
_ODDS_TO_STOP = 20
"""How much likelier the latest checks must be at twice the bound than at the bound."""


class ScoredLabel(NamedTuple):
    """A blind label on a draft that was drawn at random."""

    score: float | None
    """The critic's score, or None for a draft that could not skip at any threshold."""
    failed: bool
    group: Hashable


class ThresholdResult(NamedTuple):
    """One threshold, with the labels on the drafts that reach it."""

    threshold: float
    share: float
    """The share of all drafts that reach it."""
    labels: int
    fails: float
    independent: float
    """How many labels they are worth, if the drafts of a group always fare alike."""

    def bound(self, times: float = 1) -> float:
        """Return the exact binomial upper bound on the share that fail, with `times` as many such labels."""
        from scipy.special import betaincinv

        size = self.independent * times
        fails = size * self.fails / self.labels if self.labels else 0
        return float(betaincinv(fails + 1, size - fails, 1 - LEVEL)) if fails < size else 1.0


def triage_score(round_: RoundFacts, by_score: bool) -> float | None:
    """Return the score by which a draft may skip, or None if the critic failed it or could not tell."""
    if round_.verdict in ("fail", "unknown"):
        return None
    return round_.score if by_score else ANY_PASS if round_.verdict == "pass" else None


def fewest_labels(max_error: float) -> int:
    """Return how many labels, with no fail among them, it takes to show the bound."""
    return ceil(log(LEVEL) / log(1 - max_error))


def list_steps(
    scores: Sequence[float | None], labels: Sequence[ScoredLabel], max_error: float
) -> list[ThresholdResult]:
    """Return the thresholds in the order of testing. It depends on how many labels there are, and no more."""
    ranked = sorted((each for each in scores if each is not None), reverse=True)
    if not ranked:
        return []
    # A first threshold that too few labels reach would fail, and end the search.
    worth = _count_independent(each.group for each in labels)
    first = max(_FIRST_SHARE, 1.5 * fewest_labels(max_error) / worth if worth else 1)
    shares = (first + _STEP * at for at in range(int(1 / _STEP) + 1))
    thresholds = dict.fromkeys(ranked[min(ceil(each * len(scores)), len(ranked)) - 1] for each in shares)
    steps, ascending = [], [-each for each in ranked]
    for threshold in thresholds:
        above = [each for each in labels if each.score is not None and each.score >= threshold]
        share, fails = bisect_right(ascending, -threshold) / len(scores), sum(each.failed for each in above)
        steps.append(
            ThresholdResult(
                threshold, share, len(above), fails, _count_independent(each.group for each in above)
            )
        )
    return steps


def _count_independent(groups: Iterable[Hashable]) -> float:
    """Return Kish's effective sample size."""
    sizes = Counter(groups).values()
    return sum(sizes) ** 2 / sum(each**2 for each in sizes) if sizes else 0


def choose_step(
    steps: Sequence[ThresholdResult], max_error: float, times: float = 1
) -> ThresholdResult | None:
    """Return the last step before the first whose bound is over `max_error`."""
    chosen = None
    for step in steps:
        if step.bound(times) > max_error:
            break
        chosen = step
    return chosen


def project(steps: Sequence[ThresholdResult], max_error: float, times: float) -> float:
    """Return the share that could skip with `times` as many labels, if they are like those so far."""
    # Half a fail more, since having seen none does not mean that there will be none.
    likely = [each._replace(fails=min(each.fails + 0.5, each.labels)) for each in steps]
    chosen = choose_step(likely, max_error, times)
    return chosen.share if chosen else 0


def find_breach(checks: Iterable[ScoredLabel], max_error: float) -> int | None:
    """Return after how many spot checks they first show that more than `max_error` fail, or None.

    This is Page's cumulative sum, which is made for a look after every check. It forgets a good past, so
    that cannot hide a drift. A group counts once.
    """
    worse, seen, evidence = min(2 * max_error, (1 + max_error) / 2), set[Hashable](), 0.0
    for number, check in enumerate(checks, 1):
        if check.group not in seen:
            seen.add(check.group)
            ratio = worse / max_error if check.failed else (1 - worse) / (1 - max_error)
            evidence = max(0, evidence + log(ratio))
            if evidence >= log(_ODDS_TO_STOP):
                return number
    return None
