"""Pairs drafts with people's labels, kept apart by critic and by how the label was given."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from redraft.analysis.cache import Snapshot, cache_per_snapshot, runs_with
from redraft.analysis.statistics.intervals import Rate, group_of, rate
from redraft.analysis.verdicts import human_verdict
from redraft.records import DecisionFacts, Facts, HumanVerdict, RoundFacts, RunFacts, content_id
from redraft.records.wording import format_count

LabelKind = Literal["all", "random", "blind", "sighted"]
MAX_MISSING_EFFECT = 0.1
"""The most that missing labels may move a rate. Beyond it, only the rate's range is stated."""


class CriticId(NamedTuple):
    """One critic under one rubric version. Figures are never pooled across these."""

    critic: str | None
    rubric_version: str | None
    batch: str | None = None
    """The batch, where no version was recorded: nothing then shows that two were judged alike."""
    added: bool = False
    """Whether its verdicts stand beside those that steered the loop."""

    @property
    def key(self) -> str:
        """What stands for it in an address."""
        return content_id(*(self if self.added else self[:3]))


class LabelledDraft(NamedTuple):
    """One draft, with people's labels and the verdict that they come to."""

    run: RunFacts
    round: RoundFacts
    human: HumanVerdict | None
    """People's verdict. None for a tie, or where nobody could judge."""
    labels: Sequence[DecisionFacts]

    @property
    def agrees(self) -> bool | None:
        both = self.human is not None and self.round.verdict in ("pass", "fail")
        return self.human == self.round.verdict if both else None

    @property
    def model_labelled(self) -> bool:
        return any(each.model_labelled for each in self.labels)


def critic_of(run: RunFacts) -> CriticId:
    return CriticId(run.critic, run.rubric_version, None if run.rubric_version else run.batch, run.added)


def split_by_critic(facts: Facts, added: bool = False) -> dict[CriticId, Facts]:
    """Split the facts by critic, leaving out critics that gave no verdict or score.

    With `added`, each added critic is there too, with the same labels.
    """
    found = _runs_by_critic(facts.runs) | (_runs_by_added_critic(facts.runs) if added else {})
    return {critic: facts._replace(runs=own) for critic, own in found.items()}


@cache_per_snapshot
def _runs_by_added_critic(runs: Sequence[RunFacts]) -> dict[CriticId, Snapshot]:
    split: dict[CriticId, list[RunFacts]] = {}
    for run in runs:
        for name, version in dict.fromkeys(each[:2] for round_ in run.rounds for each in round_.others):
            rounds = tuple(_as_judged_by(each, name) for each in run.rounds)
            view = run._replace(critic=name, rubric_version=version or None, rounds=rounds, added=True)
            split.setdefault(critic_of(view), []).append(view)
    return {critic: Snapshot(own) for critic, own in split.items()}


def _as_judged_by(round_: RoundFacts, name: str) -> RoundFacts:
    verdict, score = next((each[2:] for each in round_.others if each[0] == name), (None, None))
    return round_._replace(verdict=verdict, score=score, findings=0, criteria=(), blocking=(), split=False)


@cache_per_snapshot
def _runs_by_critic(runs: Sequence[RunFacts]) -> dict[CriticId, Snapshot]:
    split: dict[CriticId, list[RunFacts]] = {}
    for run in runs:
        split.setdefault(critic_of(run), []).append(run)
    return {
        critic: Snapshot(own)
        for critic, own in split.items()
        if any(each.verdict or each.score is not None for run in own for each in run.rounds)
    }


def labelled_drafts(facts: Facts, kind: LabelKind = "all") -> list[LabelledDraft]:
    """Return the drafts that have labels of this kind.

    `blind` and `random` take each reviewer's first blind label; the others, the decisions in force.
    """
    return list(_iter_labelled(facts, kind))


def _iter_labelled(facts: Facts, kind: LabelKind) -> Iterator[LabelledDraft]:
    source = facts.blind if kind in ("blind", "random") else facts.decisions
    for run in runs_with(facts.runs, source):
        for round_ in run.rounds:
            key = run.batch, run.id, round_.number
            labels = source.get(key, ())
            if kind == "random":
                labels = [each for each in labels if each.random]
            elif kind == "sighted":
                labels = [each for each in labels if not each.blind and each.question == "verdict"]
            if labels:
                yield LabelledDraft(run, round_, resolve_labels(labels, facts.decisions.get(key, ())), labels)


def resolve_labels(labels: Sequence[DecisionFacts], in_force: Sequence[DecisionFacts]) -> HumanVerdict | None:
    """Return the labels' verdict, or on a tie the adjudicator's.

    Ties are broken, since leaving out the hard drafts would flatter the critic.
    """
    if verdict := human_verdict(labels):
        return verdict
    ruled = in_force and in_force[-1].question == "adjudication" and any(each.verdict for each in labels)
    return in_force[-1].verdict if ruled else None


def passed_over_drafts(facts: Facts) -> list[LabelledDraft]:
    """Return the drafts that an audit has passed over, in its random order, without a label."""
    return [
        LabelledDraft(run, round_, None, ())
        for run in runs_with(facts.runs, facts.unlabelled)
        for round_ in run.rounds
        if (run.batch, run.id, round_.number) in facts.unlabelled
    ]


def missing_advice(passed_over: int, ties: int) -> list[str]:
    """Return what would supply an audit's missing labels, as sentences without their full stops."""
    drafts, tied = (
        format_count(n, noun).removeprefix("1 ") for n, noun in ((passed_over, "draft"), (ties, "tie"))
    )
    label = (
        f"Have someone who has not seen {'it' if passed_over == 1 else 'them'} label the {drafts} passed over"
    )
    return [label] * bool(passed_over) + [f"Adjudicate the {tied}"] * bool(ties)


def rate_over(drafts: Iterable[LabelledDraft], outcome: Callable[[LabelledDraft], bool | None]) -> Rate:
    """Return the share of the drafts for which `outcome` is true. None counts as unknown."""
    return rate((group_of(each.run), outcome(each)) for each in drafts)


def agreement_rate(drafts: Iterable[LabelledDraft]) -> Rate:
    return rate_over(drafts, lambda each: each.agrees)


def recall_of(drafts: Iterable[LabelledDraft], verdict: HumanVerdict) -> Rate:
    """Return the share of the drafts with this verdict from people to which the critic gave it too."""
    return agreement_rate(each for each in drafts if each.human == verdict)
