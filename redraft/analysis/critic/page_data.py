"""The data that the Critic page draws."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from redraft.analysis.critic.bias import Judging, Length, Retest
from redraft.analysis.critic.calibration import Between, Calibration, Period
from redraft.analysis.critic.corrected_rate import Corrected
from redraft.analysis.critic.critiques import Habits
from redraft.analysis.critic.labels import LabelKind, Labelled
from redraft.analysis.critic.marks import FinderScore
from redraft.analysis.critic.trust import Gap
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


class Standing(NamedTuple):
    """One critic's figures in the chosen batches, computed without reading the runs' text."""

    gap: Gap | None
    corrected: Corrected | None
    audits: Sequence[AuditState]
    drafts: Mapping[LabelKind, Sequence[Labelled]]
    kinds: Mapping[LabelKind, Calibration]
    batches: Sequence[str]
    scripted: bool


class Detail(NamedTuple):
    """The figures on one critic that need the runs' text."""

    criteria: Mapping[str, Calibration]
    tasks: Mapping[str, Calibration]
    members: Mapping[str, Calibration]
    finders: Sequence[FinderScore]
    marks_by_model: bool
    periods: Sequence[Period]
    between: Between
    habits: Habits
    retest: Retest | None
    judging: Judging | None
    length: Length | None
    capped: str | None
    """A note of what was sampled, where there was too much to read."""
