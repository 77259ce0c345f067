"""Measures whether the critic or the judge is swayed by chance, position or length."""

from collections.abc import Hashable, Sequence
from math import sqrt
from statistics import fmean, median, variance
from typing import NamedTuple

from redraft.analysis.critic.critique_stats import Critique
from redraft.analysis.statistics.intervals import Estimate, Rate, mean, rate
from redraft.records import HumanVerdict
from redraft.records.assessment import Pick, Side

_FEWEST_FOR_HALVES = 10


class Retest(NamedTuple):
    """How much the critic's score varies when it scores the same draft again."""

    variance: Estimate
    """The mean, over drafts, of the variance of each one's repeated scores."""
    widest: float

    @property
    def deviation(self) -> float:
        return sqrt(self.variance.value or 0)


class JudgedPair(NamedTuple):
    """Two drafts that the judge compared in both orders."""

    group: Hashable
    picks: Sequence[Pick]
    longer: Side | None = None
    better: Side | None = None
    """The draft that people preferred."""

    def winner(self, first: Side) -> str | None:
        """Return the judge's pick when `first` was shown first, or None if it is unknown."""
        found = next((each.winner for each in self.picks if each.first == first), "unknown")
        return None if found == "unknown" else found

    def right(self, *firsts: Side) -> bool | None:
        """Return whether the judge picked what people preferred in each of these orders, if known."""
        winners = [self.winner(first) for first in firsts]
        return None if self.better is None or None in winners else set(winners) == {self.better}


class JudgeBias(NamedTuple):
    """The pairwise judge's consistency, its bias to position and length, and its accuracy.

    Rates are over pairs, except `first` and `longer`, which are over single picks and leave out ties.
    """

    same: Rate
    first: Rate
    longer: Rate
    people_longer: Rate
    right_first: Rate
    right_swapped: Rate
    right_both: Rate


class HalfPassRates(NamedTuple):
    """The critic's and people's pass rates on the shorter, or the longer, half of the drafts."""

    critic: Rate
    people: Rate


class LengthBias(NamedTuple):
    """Pass rates either side of the median length. People's show whether the longer ones are better."""

    words: float
    shorter: HalfPassRates
    longer: HalfPassRates


def measure_retest(critiques: Sequence[Critique]) -> Retest | None:
    """Measure the spread of repeated scores. Return None if no draft was scored twice."""
    repeated = [each for each in critiques if len(each.scores) > 1]
    if not repeated:
        return None
    spread = mean((each.group, variance(each.scores, fmean(each.scores))) for each in repeated)
    floored = spread._replace(low=spread.low and max(spread.low, 0))
    return Retest(floored, max(max(each.scores) - min(each.scores) for each in repeated))


def build_judged_pair(critique: Critique, better: Side | None) -> JudgedPair:
    longer: Side | None = None
    if critique.parent_words not in (None, critique.words):
        longer = "new" if critique.words > (critique.parent_words or 0) else "old"
    return JudgedPair(critique.group, critique.picks, longer, better)


def measure_judge_bias(duels: Sequence[JudgedPair]) -> JudgeBias | None:
    if not duels:
        return None
    picks = [(each, pick) for each in duels for pick in each.picks if pick.winner != "tie"]
    both = [(each.group, each.winner("old"), each.winner("new")) for each in duels]
    return JudgeBias(
        same=rate((group, one == other if one and other else None) for group, one, other in both),
        first=rate((each.group, _is_equal(pick.winner, pick.first)) for each, pick in picks),
        longer=rate((each.group, _is_equal(pick.winner, each.longer)) for each, pick in picks if each.longer),
        people_longer=rate(
            (each.group, _is_equal(each.better, each.longer)) for each in duels if each.longer
        ),
        right_first=rate((each.group, each.right("old")) for each in duels),
        right_swapped=rate((each.group, each.right("new")) for each in duels),
        right_both=rate((each.group, each.right("old", "new")) for each in duels),
    )


def measure_length_bias(drafts: Sequence[tuple[Critique, HumanVerdict | None]]) -> LengthBias | None:
    """Compare the pass rates of shorter and longer drafts. Return None if there are too few.

    Where there are enough labelled drafts it uses only those, so that both rates are of the same ones.
    """
    labelled = [each for each in drafts if each[1]]
    chosen = labelled if len(labelled) >= _FEWEST_FOR_HALVES else [(each, None) for each, _ in drafts]
    if len(chosen) < _FEWEST_FOR_HALVES:
        return None
    words = median(each.words for each, _ in chosen)
    shorter, longer = (
        HalfPassRates(
            rate((each.group, _is_equal(each.verdict, "pass")) for each, _ in half),
            rate((each.group, _is_equal(human, "pass")) for each, human in half),
        )
        for half in ([e for e in chosen if e[0].words <= words], [e for e in chosen if e[0].words > words])
    )
    return LengthBias(words, shorter, longer) if shorter.critic.n and longer.critic.n else None


def _is_equal(said: str | None, wanted: str | None) -> bool | None:
    """Return whether `said` is `wanted`, or None if it is missing or unknown."""
    return None if said in (None, "unknown") else said == wanted
