"""Everything that the HTML report says, as data."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

import pandas as pd

from redraft.analysis.critic.trust import TrustReport
from redraft.analysis.critic.trust_sentence import TrustAnswer
from redraft.analysis.overview.diagnosis import Diagnosis
from redraft.analysis.overview.headline import Headline
from redraft.analysis.overview.improvement import Improvement
from redraft.analysis.overview.outcomes import Outcomes
from redraft.analysis.overview.scores import ScoreChart
from redraft.analysis.overview.stop_patterns import Pattern
from redraft.analysis.report.examples import ChosenRun
from redraft.records import Decision, Run


class ReportExample(NamedTuple):
    choice: ChosenRun
    run: Run
    decision: Decision | None = None
    """The decision in force on its final text."""


class ReportData(NamedTuple):
    batches: Sequence[str]
    day: date
    outcomes: Outcomes
    headline: Headline
    improvement: Improvement
    patterns: Sequence[Pattern]
    trust: TrustReport
    critics: Sequence[TrustAnswer]
    """The critics that steered the loop, and then those that were added beside them."""
    scores: ScoreChart
    criteria: Mapping[str, pd.DataFrame]
    diagnosis: Diagnosis
    examples: Sequence[ReportExample]
    arms: int
    """The number of batches that were left out for being arms of experiments."""
