"""Everything that the HTML report says, as data."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

import pandas as pd

from redraft.analysis.critic.trust import TrustReport
from redraft.analysis.overview.diagnosis import Diagnosis, Rates
from redraft.analysis.overview.outcomes import Outcomes
from redraft.analysis.overview.patterns import Pattern
from redraft.analysis.overview.scores import Scores
from redraft.analysis.report.examples import Choice
from redraft.records import Run


class Example(NamedTuple):
    choice: Choice
    run: Run


class Briefing(NamedTuple):
    batches: Sequence[str]
    day: date
    outcomes: Outcomes
    rates: Rates
    patterns: Sequence[Pattern]
    trust: TrustReport
    scores: Scores
    criteria: Mapping[str, pd.DataFrame]
    diagnosis: Diagnosis
    examples: Sequence[Example]
    arms: int
    """The number of batches that were left out for being arms of experiments."""
