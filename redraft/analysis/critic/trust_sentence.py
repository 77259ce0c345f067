"""Answers in one sentence whether a critic can be trusted, from one set of labelled drafts."""

from collections.abc import Sequence
from typing import NamedTuple

from redraft.analysis.critic.labels import (
    MAX_MISSING_EFFECT,
    LabelKind,
    LabelledDraft,
    labelled_drafts,
    rate_over,
)
from redraft.analysis.critic.trust import MIN_EACH, MIN_FOUND, Trust
from redraft.analysis.statistics.intervals import Rate, percent
from redraft.records import Facts, HumanVerdict
from redraft.records.wording import format_count

_BEST_FIRST: tuple[LabelKind, ...] = ("random", "blind", "all")
_HOW: dict[LabelKind, str] = {
    "random": "drawn at random and labelled without seeing its verdict",
    "blind": "labelled without seeing its verdict, but not drawn at random",
    "all": "labelled, some or all with its verdict in view",
}


class TrustAnswer(NamedTuple):
    """A critic's trust, with the figures that every screen gives for it.

    They all count the same drafts: those with the best kind of label, in every batch that it judged.
    """

    trust: Trust
    kind: LabelKind
    drafts: Sequence[LabelledDraft]
    agreement: Rate
    missed: Rate
    """The share of the drafts that reviewers fail which it passes."""
    false_alarms: Rate
    """The share of the drafts that reviewers pass which it fails."""

    @property
    def sentence(self) -> str:
        """The answer. It holds no users' text."""
        trust, agreed = self.trust, self.agreement
        if not agreed.n:
            return "Nobody has checked this critic yet, so its verdicts are only claims."
        if trust.status == "trusted":
            return f"The critic can be trusted: it agrees with reviewers on {agreed.percent} of drafts."
        if trust.status == "not_trusted":
            return f"The critic cannot be trusted: it {self._describe_failing()}."
        if self.kind != "random":
            return "It is too early to trust the critic: that takes blind labels on a random sample."
        if trust.missing and trust.needed == trust.missing:
            lacking = format_count(trust.missing, "label")
            return f"It is too early to trust the critic: its audit lacks {lacking}."
        if trust.needed is None:
            return "It is too close to call whether the critic can be trusted, and more labels will not tell."
        return f"It is too early to trust the critic: about {trust.needed:,} more blind labels should tell."

    def _describe_failing(self) -> str:
        trust = self.trust
        if self.kind == "random" and (self.agreement.high or 0) >= trust.bar:
            if trust.fails_found.high is not None and trust.fails_found.high < MIN_FOUND:
                return f"passes {self.missed.percent} of the bad drafts"
            return f"fails {self.false_alarms.percent} of the good drafts"
        return f"agrees with reviewers on only {self.agreement.percent} of drafts"

    @property
    def figure(self) -> str:
        """The agreement as a percentage, or a range if so many labels are missing that one would mislead."""
        agreed, missing = self.agreement, self.trust.missing * (self.kind == "random")
        if (
            self.trust.status == "more_labels"
            and agreed.n
            and missing > MAX_MISSING_EFFECT * (missing + agreed.n)
        ):
            return f"{percent(agreed.low)} to {percent(agreed.high)}"
        return agreed.percent

    @property
    def model_labelled(self) -> int:
        return sum(each.model_labelled for each in self.drafts if each.agrees is not None)

    @property
    def basis(self) -> str:
        """Which drafts the figures count."""
        batches = len({each.run.batch for each in self.drafts})
        where = f" from {batches:,} batches" * (batches > 1)
        marked = f" {self.model_labelled:,} of them are model-labelled." * bool(self.model_labelled)
        return f"From {format_count(self.agreement.n, 'draft')}{where}, {_HOW[self.kind]}.{marked}"

    @property
    def detail(self) -> str:
        """The agreement's counts, interval and caveats."""
        missing = self.trust.missing if self.kind == "random" else 0
        allowed = f" The interval allows for any value of {format_count(missing, 'missing label')}."
        return (
            f"{self.agreement.detail}.{allowed * bool(missing)} {self.basis} "
            f"To be trusted it must agree on {percent(self.trust.bar)} of blind labels drawn at random, "
            f"and get {percent(MIN_FOUND)} of the good drafts and of the bad ones right."
        )


def answer_trust(trust: Trust, facts: Facts) -> TrustAnswer:
    """Return the answer for a critic. `facts` are those from which its trust was assessed."""
    kind, drafts = _choose_labels(trust, facts)
    agreement = trust.agreement if kind == "random" else rate_over(drafts, lambda each: each.agrees)
    return TrustAnswer(
        trust, kind, drafts, agreement, _error_rate(drafts, "fail"), _error_rate(drafts, "pass")
    )


def _choose_labels(trust: Trust, facts: Facts) -> tuple[LabelKind, list[LabelledDraft]]:
    """Return the labels that decided the trust, or else the best kind of which there are enough."""
    if trust.status != "more_labels":
        return trust.decided_by, labelled_drafts(facts, trust.decided_by)
    kinds = [(kind, labelled_drafts(facts, kind)) for kind in _BEST_FIRST]
    return max(kinds, key=lambda each: min(sum(draft.agrees is not None for draft in each[1]), MIN_EACH))


def _error_rate(drafts: Sequence[LabelledDraft], human: HumanVerdict) -> Rate:
    own = (each for each in drafts if each.human == human)
    return rate_over(own, lambda each: None if each.agrees is None else not each.agrees)
