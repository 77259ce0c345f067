"""Agreement statistics: the confusion matrix, kappa and alpha. An undefined figure is None."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from redraft.analysis.verdicts import human_verdict, judged_drafts
from redraft.records import Facts, HumanVerdict, Verdict

Votes = tuple[int, int]
"""The number of reviewers who passed one draft, and the number who failed it."""


def share(part: float, whole: float) -> float | None:
    """Return `part / whole`, or None if `whole` is zero."""
    return part / whole if whole else None


class Confusion(NamedTuple):
    """The confusion matrix of the critic's verdicts against people's. Positive means `fail`."""

    tp: int
    fp: int
    fn: int
    tn: int

    @property
    def n(self) -> int:
        return sum(self)

    @property
    def accuracy(self) -> float | None:
        return share(self.tp + self.tn, self.n)

    @property
    def kappa(self) -> float | None:
        """Cohen's kappa, in whole numbers up to the last division so that "undefined" is exact."""
        tp, fp, fn, tn = self
        return share(2 * (tp * tn - fp * fn), (tp + fp) * (fp + tn) + (tp + fn) * (fn + tn))


def count_confusion(pairs: Iterable[tuple[Verdict | None, HumanVerdict | None]]) -> Confusion:
    """Count the (critic, human) pairs in which both said pass or fail."""
    counts = Counter(pairs)
    return Confusion(
        tp=counts["fail", "fail"],
        fp=counts["fail", "pass"],
        fn=counts["pass", "fail"],
        tn=counts["pass", "pass"],
    )


def verdict_pairs(facts: Facts) -> Iterator[tuple[Verdict | None, HumanVerdict | None]]:
    """Yield the critic's and the human verdict on each draft that has a decision."""
    return ((round_.verdict, human_verdict(decisions)) for _, round_, decisions in judged_drafts(facts))


def krippendorff_alpha(drafts: Sequence[Votes]) -> float | None:
    """Return Krippendorff's nominal alpha, over drafts with two or more votes."""
    paired = _drop_single_votes(drafts)
    passes = sum(p for p, _ in paired)
    fails = sum(f for _, f in paired)
    if not passes or not fails:
        return None
    observed = sum(p * f / (p + f - 1) for p, f in paired)
    return 1 - observed * (passes + fails - 1) / (passes * fails)


def fleiss_kappa(drafts: Sequence[Votes]) -> float | None:
    """Return Fleiss' kappa, over drafts with two or more votes.

    The textbook form needs the same number of votes on every draft. Weighing each draft equally gives
    the same figure then, and still gives one while labelling is under way.
    """
    paired = _drop_single_votes(drafts)
    if not any(p for p, _ in paired) or not any(f for _, f in paired):
        return None
    pass_share = sum(p / (p + f) for p, f in paired) / len(paired)
    observed = sum(p * f / ((p + f) * (p + f - 1)) for p, f in paired) / len(paired)
    return 1 - observed / (pass_share * (1 - pass_share))


def _drop_single_votes(drafts: Sequence[Votes]) -> list[Votes]:
    return [draft for draft in drafts if sum(draft) > 1]
