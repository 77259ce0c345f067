"""The data that the Critic page draws."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from redraft.analysis.critic.agreement import AgreementStats, Period, ReviewerAgreement
from redraft.analysis.critic.bias import JudgeBias, LengthBias, Retest
from redraft.analysis.critic.corrected_rate import CorrectedEstimate
from redraft.analysis.critic.critique_stats import CriticHabits
from redraft.analysis.critic.finding_accuracy import FinderScore
from redraft.analysis.critic.labels import LabelKind, LabelledDraft
from redraft.analysis.critic.trust import PassRateGap
from redraft.records.labelling import Sample


class AuditState(NamedTuple):
    """The progress of one batch's audit."""

    batch: str
    sample: Sample
    drawn: int
    unanswered: int
    short: int
    """Drafts labelled by fewer people than the plan asks."""
    ties: int
    """Tied drafts that are not adjudicated yet."""


class CriticSummary(NamedTuple):
    """One critic's figures in the chosen batches, computed without reading the runs' text."""

    gap: PassRateGap | None
    corrected: CorrectedEstimate | None
    audits: Sequence[AuditState]
    drafts: Mapping[LabelKind, Sequence[LabelledDraft]]
    kinds: Mapping[LabelKind, AgreementStats]
    batches: Sequence[str]
    scripted: bool


class CriticDetail(NamedTuple):
    """The figures on one critic that need the runs' text."""

    criteria: Mapping[str, AgreementStats]
    tasks: Mapping[str, AgreementStats]
    members: Mapping[str, AgreementStats]
    finders: Sequence[FinderScore]
    marks_by_model: bool
    periods: Sequence[Period]
    between: ReviewerAgreement
    habits: CriticHabits
    retest: Retest | None
    judging: JudgeBias | None
    length: LengthBias | None
    capped: str | None
    """A note of what was sampled, where there was too much to read."""
