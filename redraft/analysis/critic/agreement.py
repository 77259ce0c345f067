"""Compares the critic's verdicts with people's: agreement, kappa, precision and recall, with intervals."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from redraft.analysis.critic.labels import LabelledDraft, agreement_rate
from redraft.analysis.statistics.agreement_formulas import (
    Confusion,
    count_confusion,
    fleiss_kappa,
    krippendorff_alpha,
)
from redraft.analysis.statistics.intervals import TAILS, Estimate, Rate, group_of, rate, resampled_sums
from redraft.analysis.verdicts import count_votes
from redraft.records import HumanVerdict, Verdict

Cell = Literal["tp", "fp", "fn", "tn"]
CELLS: dict[Cell, tuple[Verdict, HumanVerdict]] = {
    "tp": ("fail", "fail"),
    "fp": ("fail", "pass"),
    "fn": ("pass", "fail"),
    "tn": ("pass", "pass"),
}
"""The critic's verdict and people's, for each cell of the confusion matrix."""
_PERIODS = 10
_FEWEST_IN_PERIOD = 8


class VerdictPair(NamedTuple):
    """The critic's and people's verdicts on one draft, with the group that it is resampled in."""

    group: Hashable
    critic: Verdict | None
    human: HumanVerdict | None


class AgreementStats(NamedTuple):
    """The statistics of the critic's agreement with people. Positive means `fail`."""

    table: Confusion
    agreement: Rate
    kappa: Estimate
    precision: Rate
    recall: Rate
    phantom: Rate
    """The false positive rate: the critic's fails among the drafts that people pass."""


class ReviewerAgreement(NamedTuple):
    """Agreement between people, over the drafts that two or more judged."""

    reviewers: int
    drafts: int
    unanimous: Rate
    alpha: float | None
    fleiss: float | None


class Period(NamedTuple):
    """The critic's agreement over one run of consecutively labelled drafts."""

    first: int
    last: int
    """The position of its last draft in the order of labelling. Like `first`, it counts from 1."""
    agreement: Rate
    days: tuple[str, str] | None
    drafts: Sequence[LabelledDraft]
    """Those that `agreement` counts."""


def pairs_of(drafts: Iterable[LabelledDraft]) -> list[VerdictPair]:
    return [VerdictPair(group_of(each.run), each.round.verdict, each.human) for each in drafts]


def measure_agreement(pairs: Sequence[VerdictPair]) -> AgreementStats:
    table = count_confusion((each.critic, each.human) for each in pairs)

    def rate_among(among: Iterable[VerdictPair], agreeing: bool = True) -> Rate:
        return rate(
            (group, (critic == human) == agreeing if human and critic in ("pass", "fail") else None)
            for group, critic, human in among
        )

    return AgreementStats(
        table,
        agreement=rate_among(pairs),
        kappa=Estimate(table.kappa, table.n, len(pairs) - table.n, *_bootstrap_kappa(pairs, table.kappa)),
        precision=rate_among(each for each in pairs if each.critic == "fail"),
        recall=rate_among(each for each in pairs if each.human == "fail"),
        phantom=rate_among((each for each in pairs if each.human == "pass"), agreeing=False),
    )


def _bootstrap_kappa(pairs: Sequence[VerdictPair], kappa: float | None) -> tuple[float | None, float | None]:
    """Return kappa's 95% interval, resampling whole groups."""
    if kappa is None:
        return None, None
    groups: dict[Hashable, Counter[object]] = defaultdict(Counter)
    for group, critic, human in pairs:
        groups[group][critic, human] += 1
    tables = [tuple(counts[cell] for cell in CELLS.values()) for counts in groups.values()]
    tp, fp, fn, tn = resampled_sums(tables, prior=np.identity(4).tolist()).T
    low, high = np.quantile(2 * (tp * tn - fp * fn) / ((tp + fp) * (fp + tn) + (tp + fn) * (fn + tn)), TAILS)
    return min(float(low), kappa), max(float(high), kappa)


def drafts_in_cell(drafts: Iterable[LabelledDraft], cell: Cell) -> list[LabelledDraft]:
    return [each for each in drafts if (each.round.verdict, each.human) == CELLS[cell]]


def measure_reviewer_agreement(drafts: Sequence[LabelledDraft]) -> ReviewerAgreement:
    shared = [(each.run, tally) for each in drafts if sum(tally := count_votes(each.labels)) > 1]
    tallies = [tally for _, tally in shared]
    return ReviewerAgreement(
        reviewers=len(
            {label.reviewer for each in drafts for label in each.labels if any(count_votes([label]))}
        ),
        drafts=len(shared),
        unanimous=rate((group_of(run), not all(tally)) for run, tally in shared),
        alpha=krippendorff_alpha(tallies),
        fleiss=fleiss_kappa(tallies),
    )


def agreement_over_time(drafts: Sequence[tuple[LabelledDraft, str | None]]) -> list[Period]:
    """Return the agreement in successive periods, from each draft and its label's day, oldest first.

    The periods hold equal numbers of drafts, so that their intervals are alike.
    """
    periods = min(_PERIODS, len(drafts) // _FEWEST_IN_PERIOD)
    found = []
    for at in range(periods if periods > 1 else 0):
        start, end = (len(drafts) * edge // periods for edge in (at, at + 1))
        days = [day for _, day in drafts[start:end] if day]
        own = [each for each, _ in drafts[start:end]]
        counted = [each for each in own if each.agrees is not None]
        span = (min(days), max(days)) if days else None
        found.append(Period(start + 1, end, agreement_rate(own), span, counted))
    return found
