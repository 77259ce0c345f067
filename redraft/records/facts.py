"""The small facts that queues and charts need, without any text.

These are tuples, not pydantic records, because a process holds one for every run, round and decision.
"""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from redraft.records.base import HumanVerdict, Verdict
from redraft.records.decision import Action, Question
from redraft.records.labelling import Sample


class RoundFacts(NamedTuple):
    number: int
    verdict: Verdict | None
    score: float | None
    kept: bool
    regression: bool = False
    findings: int = 0
    criteria: tuple[tuple[str, Verdict, float | None], ...] = ()
    """Each criterion's name, verdict and score."""
    by_editor: bool = False
    split: bool = False
    """Its critics disagreed."""


class RunFacts(NamedTuple):
    batch: str
    id: str
    title: str
    rounds: tuple[RoundFacts, ...]
    stop_reason: str | None
    """None while the loop is still to finish."""
    group: str | None = None
    critic: str | None = None
    rubric_version: str | None = None
    scripted: bool = False

    @property
    def final(self) -> RoundFacts | None:
        """The last kept round."""
        for round_ in reversed(self.rounds):
            if round_.kept:
                return round_
        return None


class DecisionFacts(NamedTuple):
    id: str
    run: str
    round: int
    reviewer: str
    action: Action
    verdict: HumanVerdict | None
    question: Question = "verdict"
    score: float | None = None
    blind: bool = False
    random: bool = False
    model_labelled: bool = False
    finding: int | None = None
    sample: Sample | None = None

    @property
    def slot(self) -> tuple[object, ...]:
        """A later decision on the draft supersedes the one with the same slot. Missed defects add up."""
        return self.reviewer, self.question, self.id if self.question == "missed" else self.finding


DraftKey = tuple[str, str, int]
"""Batch, run id and round number."""


class Facts(NamedTuple):
    """What analysis works from: some runs, and each reviewer's verdict decision in force on their drafts."""

    runs: Sequence[RunFacts]
    decisions: Mapping[DraftKey, Sequence[DecisionFacts]]
    """An adjudication, where there is one, is among them."""
    blind: Mapping[DraftKey, Sequence[DecisionFacts]] = MappingProxyType({})
    """Each reviewer's first blind pass or fail, whatever they said later."""
