"""Measures the writer, the reviser and the loop as a whole, and what a success costs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from redraft.analysis.cache import cache_per_snapshot
from redraft.analysis.overview.pass_rates import critic_pass_rates
from redraft.analysis.overview.revisions import (
    ReviserStats,
    RevisionYield,
    measure_reviser,
    measure_yields,
    revisions_of,
    score_gain,
)
from redraft.analysis.statistics.agreement_formulas import share
from redraft.analysis.statistics.intervals import Estimate, Rate, group_of, rate
from redraft.analysis.statistics.series import PASSES, groups_of, mean_by, rate_by
from redraft.analysis.verdicts import human_verdict, judged_drafts
from redraft.records import Facts, RoundFacts, RunFacts
from redraft.records.cost import Cost
from redraft.records.facts import total_cost


class WriterStats(NamedTuple):
    """The pass rate and mean score of first drafts."""

    passes: Rate
    score: Estimate
    on_review: Rate
    """People's pass rate, over the first drafts that have a decision."""


class Spend(NamedTuple):
    """A total over the finished runs for which it is known, failures included."""

    total: float
    runs: int
    successes: int
    unknown: int

    @property
    def per_success(self) -> float | None:
        return None if self.unknown else share(self.total, self.successes)


class LoopStats(NamedTuple):
    """The results and costs of the loop as a whole, over finished runs."""

    finished: int
    converged: Rate
    mended: Rate
    """The share that end in a pass, of the runs whose first draft failed."""
    gain: Estimate
    edited: int
    """Runs in which an editor wrote a round."""
    reviewed: int
    """Final drafts whose success or failure rests on a decision, and not on the critic."""
    rejected: Spend
    calls: Spend
    tokens: Spend
    cost: Cost
    seconds: Spend
    slow: float | None
    """The 95th percentile of a run's seconds."""

    @property
    def successes(self) -> int:
        return self.rejected.successes


class Diagnosis(NamedTuple):
    writer: WriterStats
    reviser: ReviserStats
    loop: LoopStats
    purchases: Sequence[RevisionYield]


def diagnose(facts: Facts) -> Diagnosis:
    """Return the figures for each role, with people's decisions in the critic's place where they exist."""
    firsts: list[tuple[RunFacts, bool | None]] = []
    finals: list[tuple[RunFacts, bool]] = []
    for run, round_, decisions in judged_drafts(facts):
        said = PASSES[human_verdict(decisions)]
        if round_ is run.rounds[0]:
            firsts.append((run, said))
        if round_ is run.final and said is not None and run.stop_reason is not None:
            finals.append((run, said))
    found = _diagnose_unreviewed(facts.runs)
    writer = found.writer._replace(on_review=rate((group_of(run), said) for run, said in firsts))
    return found._replace(writer=writer, loop=_apply_reviews(found.loop, finals))


def _is_pass(round_: RoundFacts | None) -> bool | None:
    return None if round_ is None else PASSES[round_.verdict]


@cache_per_snapshot
def _diagnose_unreviewed(runs: Sequence[RunFacts]) -> Diagnosis:
    """Return the diagnosis as it would be if nothing had been reviewed."""
    groups = groups_of(runs)
    revisions = list(revisions_of(runs, groups))
    score = mean_by(groups, [run.rounds[0].score if run.rounds else None for run in runs])
    writer = WriterStats(critic_pass_rates(runs)[0], score, on_review=Rate(0, 0))
    return Diagnosis(
        writer, measure_reviser(revisions), _measure_loop(runs, groups), measure_yields(revisions)
    )


def _apply_reviews(worth: LoopStats, finals: Sequence[tuple[RunFacts, bool]]) -> LoopStats:
    """Recount the successes, letting a decision on a final draft replace the critic's verdict."""
    changes = [(run.usage, said - bool(_is_pass(run.final))) for run, said in finals]

    def recount(part: str) -> Spend:
        spend: Spend = getattr(worth, part)
        own = (
            change
            for usage, change in changes
            if part == "rejected" or getattr(usage, part, None) is not None
        )
        return spend._replace(successes=spend.successes + sum(own))

    return worth._replace(
        reviewed=len(finals),
        rejected=recount("rejected"),
        calls=recount("calls"),
        tokens=recount("tokens"),
        seconds=recount("seconds"),
    )


def _measure_loop(every: Sequence[RunFacts], all_groups: Sequence[int]) -> LoopStats:
    runs = [run for run in every if run.stop_reason is not None]
    groups = [group for group, run in zip(all_groups, every, strict=True) if run.stop_reason is not None]
    firsts = [run.rounds[0] if run.rounds else None for run in runs]
    finals = [run.final for run in runs]
    passes = list(map(_is_pass, finals))
    failing = [at for at, first in enumerate(firsts) if first and first.verdict == "fail"]
    used = [(run.usage, bool(passed)) for run, passed in zip(runs, passes, strict=True) if run.usage]

    def spend(part: str) -> Spend:
        known = [(value, success) for usage, success in used if (value := getattr(usage, part)) is not None]
        total, won = sum(value for value, _ in known), sum(success for _, success in known)
        return Spend(total, len(known), won, len(runs) - len(known))

    later = [round_ for run in runs for round_ in run.rounds[1:]]
    return LoopStats(
        finished=len(runs),
        converged=rate_by(groups, passes),
        mended=rate_by([groups[at] for at in failing], [passes[at] for at in failing]),
        gain=mean_by(groups, list(map(score_gain, firsts, finals))),
        edited=sum(any(each.by_editor for each in run.rounds) for run in runs),
        reviewed=0,
        rejected=Spend(sum(not each.kept for each in later), len(runs), passes.count(True), 0),
        calls=spend("calls"),
        tokens=spend("tokens"),
        cost=total_cost(runs),
        seconds=spend("seconds"),
        slow=float(np.quantile([usage.seconds for usage, _ in used], 0.95)) if used else None,
    )
