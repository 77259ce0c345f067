"""Where the loop is strong or weak, role by role, and what a success costs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from redraft.analysis.agreement import share
from redraft.analysis.intervals import Estimate, Rate
from redraft.analysis.labels import agreement, labelled
from redraft.analysis.revisions import Purchase, Reviser, gain, purchases, reviser, revisions_of
from redraft.analysis.series import PASSES, groups_of, mean_by, rate_by
from redraft.analysis.trust import Gap, gap
from redraft.analysis.verdicts import human_verdict, judged_drafts
from redraft.records import Facts, RoundFacts


class Rates(NamedTuple):
    """The headline."""

    first: Rate
    final: Rate
    gap: Gap | None
    agreement: Rate


class Writer(NamedTuple):
    passes: Rate
    score: Estimate
    on_review: Rate
    """Of the first drafts that have a decision."""


class Spend(NamedTuple):
    """A total over the finished runs for which it is known, failures included."""

    total: float
    runs: int
    successes: int
    unknown: int

    @property
    def per_success(self) -> float | None:
        return None if self.unknown else share(self.total, self.successes)


class Worth(NamedTuple):
    """The loop as a whole, over finished runs."""

    finished: int
    converged: Rate
    mended: Rate
    """Of the runs whose first draft failed."""
    gain: Estimate
    edited: int
    """Runs in which an editor wrote a round."""
    reviewed: int
    """Final drafts whose success or failure rests on a decision, and not on the critic."""
    rejected: Spend
    calls: Spend
    tokens: Spend
    cost: Spend
    seconds: Spend
    slow: float | None
    """The 95th percentile of a run's seconds."""


class Diagnosis(NamedTuple):
    writer: Writer
    reviser: Reviser
    loop: Worth
    purchases: Sequence[Purchase]


def rates(facts: Facts) -> Rates:
    groups, drafts = groups_of(facts.runs), labelled(facts)
    return Rates(
        first=rate_by(groups, [PASSES[run.rounds[0].verdict] if run.rounds else None for run in facts.runs]),
        final=rate_by(groups, [_passes(run.final) for run in facts.runs]),
        gap=gap("", drafts),
        agreement=agreement(drafts),
    )


def diagnosis(facts: Facts) -> Diagnosis:
    groups = groups_of(facts.runs)
    revisions = list(revisions_of(facts.runs, groups))
    first: dict[int, bool | None] = {}
    final: dict[int, bool] = {}
    for run, round_, decisions in judged_drafts(facts):
        said = PASSES[human_verdict(decisions)]
        if round_ is run.rounds[0]:
            first[id(run)] = said
        if round_ is run.final and said is not None:
            final[id(run)] = said
    return Diagnosis(
        _writer(facts, groups, first), reviser(revisions), _worth(facts, groups, final), purchases(revisions)
    )


def _passes(round_: RoundFacts | None) -> bool | None:
    return None if round_ is None else PASSES[round_.verdict]


def _writer(facts: Facts, groups: Sequence[int], reviewed: dict[int, bool | None]) -> Writer:
    firsts = [run.rounds[0] if run.rounds else None for run in facts.runs]
    judged = [at for at, run in enumerate(facts.runs) if id(run) in reviewed]
    return Writer(
        passes=rate_by(groups, list(map(_passes, firsts))),
        score=mean_by(groups, [None if each is None else each.score for each in firsts]),
        on_review=rate_by([groups[at] for at in judged], [reviewed[id(facts.runs[at])] for at in judged]),
    )


def _worth(facts: Facts, all_groups: Sequence[int], reviewed: dict[int, bool]) -> Worth:
    runs = [run for run in facts.runs if run.stop_reason is not None]
    groups = [group for group, run in zip(all_groups, facts.runs, strict=True) if run.stop_reason is not None]
    firsts = [run.rounds[0] if run.rounds else None for run in runs]
    finals = [run.final for run in runs]
    passes = list(map(_passes, finals))
    failing = [at for at, first in enumerate(firsts) if first and first.verdict == "fail"]
    successes = [bool(reviewed.get(id(run), said)) for run, said in zip(runs, passes, strict=True)]
    used = [(run.usage, success) for run, success in zip(runs, successes, strict=True) if run.usage]

    def spend(part: str) -> Spend:
        known = [(value, success) for usage, success in used if (value := getattr(usage, part)) is not None]
        total, won = sum(value for value, _ in known), sum(success for _, success in known)
        return Spend(total, len(known), won, len(runs) - len(known))

    later = [round_ for run in runs for round_ in run.rounds[1:]]
    return Worth(
        finished=len(runs),
        converged=rate_by(groups, passes),
        mended=rate_by([groups[at] for at in failing], [passes[at] for at in failing]),
        gain=mean_by(groups, list(map(gain, firsts, finals))),
        edited=sum(any(each.by_editor for each in run.rounds) for run in runs),
        reviewed=sum(id(run) in reviewed for run in runs),
        rejected=Spend(sum(not each.kept for each in later), len(runs), sum(successes), 0),
        calls=spend("calls"),
        tokens=spend("tokens"),
        cost=spend("cost"),
        seconds=spend("seconds"),
        slow=float(np.quantile([usage.seconds for usage, _ in used], 0.95)) if used else None,
    )
