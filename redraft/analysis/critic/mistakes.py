"""A critic's mistakes by tag and by slice, and the comparison of two critics, with their wording."""

from collections.abc import Sequence
from typing import NamedTuple

from redraft.analysis.slices import SMALL, Slice
from redraft.analysis.statistics.intervals import percent
from redraft.records.cost import Cost
from redraft.records.versions import PairedAgreement, VersionComparison
from redraft.records.wording import format_count
from redraft.tuning.holdout import Case

DraftUsage = tuple[float | None, Cost]
"""The tokens and the money for one draft."""


class TagCount(NamedTuple):
    name: str
    guidance: str
    drafts: int
    failed: int
    """Those that people failed."""
    missed: int
    """Those that people failed and the critic passed."""


class Mistakes(NamedTuple):
    critic: str
    labelled: int
    wrong: Sequence[Case]
    tags: Sequence[TagCount]
    """The commonest first."""

    @property
    def sentence(self) -> str:
        if not self.labelled:
            return "No draft that this critic judged has been labelled."
        misses = sum(each.human == "fail" for each in self.wrong)
        return (
            f"Of {format_count(self.labelled, 'labelled draft')}, "
            f"it passed {misses:,} that reviewers failed, "
            f"and failed {len(self.wrong) - misses:,} that they passed."
        )

    @property
    def tag_sentence(self) -> str | None:
        """Which failure is commonest, and which the critic misses most. It holds users' text."""
        if not self.tags:
            return None
        common, worst = self.tags[0], max(self.tags, key=lambda each: each.missed)
        missed = f" It misses “{worst.name}” most: {worst.missed:,} of {worst.failed:,}." * bool(worst.missed)
        return f"The commonest tag is “{common.name}”, on {format_count(common.drafts, 'draft')}.{missed}"


class CriticComparison(NamedTuple):
    names: tuple[str, str]
    result: VersionComparison
    fixed: Sequence[tuple[Case, Case]]
    """The drafts that the first got wrong and the second right, as each judged them."""
    broken: Sequence[tuple[Case, Case]]
    costs: tuple[DraftUsage, DraftUsage]
    model_labelled: int


def describe_gain(result: VersionComparison, first: str, second: str) -> tuple[str, str]:
    """Return the answer, and the figures behind it. Both hold users' text."""
    paired = result.paired or PairedAgreement()
    if paired.gain is None:
        return "There is no draft that people and both critics passed or failed.", ""
    low, high = paired.gain.low or 0, paired.gain.high or 0
    answer = (
        (f"“{second}” agrees with reviewers {'more' if low > 0 else 'less'} often than “{first}”.")
        if low > 0 or high < 0
        else f"These labels cannot tell “{second}” from “{first}”."
    )
    if low > 0 and (result.gain is None or (result.gain.low or 0) <= 0):
        answer += " But it may only be giving the commoner verdict more often."
    detail = (
        f"On {format_count(paired.n, 'draft')}, agreement goes from {percent(paired.a.accuracy)} to "
        f"{percent(paired.b.accuracy)}: {paired.gain.value * 100:+.1f} points, with a 95% interval of "
        f"{low * 100:+.1f} to {high * 100:+.1f}. It fixed {paired.fixed:,} and broke {paired.broken:,}."
    )
    unknown = result.fails + result.passes + result.unjudged - paired.n
    return answer, detail + f" Left out: {unknown:,} on which one of them gave no verdict." * bool(unknown)


def describe_slices(slices: Sequence[Slice], field: str) -> str:
    """Return a sentence on where the critic agrees least. It holds users' text."""
    if not any(each.agreement.n for each in slices):
        return "None of these drafts is labelled yet, so only the critic's pass rates can be compared."
    large = sorted(
        (each for each in slices if each.agreement.n >= SMALL), key=lambda e: e.agreement.value or 0
    )
    if len(large) < 2:
        return f"There are too few labels to compare the critic by {field}."
    worst = large[0]
    if not any(worst.agreement.is_apart_from(each.agreement) for each in large):
        return f"The critic's agreement with reviewers does not clearly differ by {field}."
    agrees = f"it agrees on {worst.agreement.percent} of drafts"
    return f"The critic does worst where {field} is “{worst.value}”: {agrees}."


def describe_cost(used: DraftUsage) -> str:
    tokens, money = used
    known = [
        f"{tokens:,.0f} tokens" if tokens is not None else "",
        f"cost {money}" if money.amounts or money.is_whole else "",
    ]
    return f"{' and '.join(filter(None, known))} a draft" if any(known) else "no cost recorded"
