"""The data for the chart of score by round: a median band over every run, and lines for a sample."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import pandas as pd

from redraft.analysis.cache import cache_per_snapshot
from redraft.analysis.verdicts import effective_verdict, is_overridden, judged_drafts
from redraft.records import Facts, RoundFacts, RunFacts, Verdict

MAX_LINES = 200
MAX_POINTS = 1500
FEW_OVERRIDES = 25
SEED = 0


class ScorePoint(NamedTuple):
    """One draft on the chart. Its score is None where the critic gave none."""

    run: RunFacts
    round: RoundFacts
    score: float | None
    verdict: Verdict | None
    """The effective verdict."""
    overridden: bool
    aside: float
    """Its sideways offset from its round, clear of the median, since runs often share a score."""


Segment = tuple[ScorePoint, ScorePoint]


class ScoreChart(NamedTuple):
    band: pd.DataFrame
    """A row for each round that has a score: `round`, `runs`, and the quartiles `low`, `median`, `high`."""
    lines: Sequence[Sequence[ScorePoint]]
    """The drafts of each scored run, or of a seeded sample of them."""
    overrides: Sequence[ScorePoint]
    """The overridden drafts: all while they are few, which a sample would miss; else the lines' own."""
    scored_runs: int
    scored_overrides: int
    unscored_drafts: int


class _Spread(NamedTuple):
    band: pd.DataFrame
    sample: Sequence[RunFacts]
    scored_runs: int
    unscored_drafts: int


def build_score_chart(facts: Facts, criterion: str | None = None) -> ScoreChart:
    """Return the chart's data for the overall score, or for one criterion's.

    Rejected revisions count in the band: they were written too.
    """
    spread = (
        _measure_overall_spread(facts.runs) if criterion is None else _measure_spread(facts.runs, criterion)
    )
    sample = spread.sample
    overrides = _find_overrides(facts, criterion)
    few = len(overrides) <= FEW_OVERRIDES
    marked = overrides if few else _find_overrides(facts._replace(runs=sample), criterion)
    places: dict[int, int] = {}

    def point(run: RunFacts, round_: RoundFacts) -> ScorePoint:
        decisions = facts.decisions.get((run.batch, run.id, round_.number), ())
        verdict, changed = (
            effective_verdict(round_.verdict, decisions),
            is_overridden(round_.verdict, decisions),
        )
        aside = _jitter(places.setdefault(id(run), len(places)))
        return ScorePoint(run, round_, _score_of(round_, criterion), verdict, changed, aside)

    return ScoreChart(
        band=spread.band,
        lines=[[point(run, round_) for round_ in run.rounds] for run in sample],
        overrides=[point(run, round_) for run, round_ in marked],
        scored_runs=spread.scored_runs,
        scored_overrides=len(overrides),
        unscored_drafts=spread.unscored_drafts,
    )


def _measure_spread(runs: Sequence[RunFacts], criterion: str | None = None) -> _Spread:
    by_round: defaultdict[int, list[float]] = defaultdict(list)
    scored: list[RunFacts] = []
    unscored = 0
    for run in runs:
        before = unscored
        for round_ in run.rounds:
            score = round_.score if criterion is None else _score_of(round_, criterion)
            if score is None:
                unscored += 1
            else:
                by_round[round_.number].append(score)
        if unscored - before < len(run.rounds):
            scored.append(run)
    return _Spread(_compute_band(by_round), _sample(scored), len(scored), unscored)


_measure_overall_spread = cache_per_snapshot(_measure_spread)


def line_segments(line: Sequence[ScorePoint]) -> Iterator[Segment]:
    """Join each draft to the kept one before it. A missing score leaves a gap, never a dip to zero."""
    kept: ScorePoint | None = None
    for point in line:
        if kept and kept.score is not None and point.score is not None:
            yield kept, point
        if point.round.kept:
            kept = point


@cache_per_snapshot
def criterion_bands(runs: Sequence[RunFacts]) -> Mapping[str, pd.DataFrame]:
    """Return the band of each criterion that has a score, in the order first met: the rubric's."""
    found: defaultdict[str, defaultdict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for run in runs:
        for round_ in run.rounds:
            for name, _, score in round_.criteria:
                if score is not None:
                    found[name][round_.number].append(score)
    return {name: _compute_band(by_round) for name, by_round in found.items()}


def _compute_band(by_round: Mapping[int, Sequence[float]]) -> pd.DataFrame:
    rows = [
        (number, len(values), *pd.Series(values, dtype=float).quantile([0.25, 0.5, 0.75]))
        for number, values in sorted(by_round.items())
    ]
    return pd.DataFrame(rows, columns=["round", "runs", "low", "median", "high"])


def _score_of(round_: RoundFacts, criterion: str | None) -> float | None:
    if criterion is None:
        return round_.score
    for name, _, score in round_.criteria:
        if name == criterion:
            return score
    return None


def _jitter(place: int) -> float:
    """Return a run's sideways offset.

    It goes by place and not by id, which must not be traceable. Steps of the golden ratio spread evenly.
    """
    return (-1 if place % 2 else 1) * (0.04 + 0.16 * (place * 0.618 % 1))


def _find_overrides(facts: Facts, criterion: str | None) -> list[tuple[RunFacts, RoundFacts]]:
    return [
        (run, round_)
        for run, round_, decisions in judged_drafts(facts)
        if is_overridden(round_.verdict, decisions) and _score_of(round_, criterion) is not None
    ]


def _sample(runs: Sequence[RunFacts]) -> Sequence[RunFacts]:
    """Choose the runs to draw. The browser's time goes by points, so long runs get fewer lines."""
    chosen = random.Random(SEED).sample(runs, min(len(runs), MAX_LINES))
    totals = accumulate(len(run.rounds) for run in chosen)
    return [run for run, points in zip(chosen, totals, strict=True) if points <= MAX_POINTS]
