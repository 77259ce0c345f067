"""Everything that the HTML report says, as data."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

import pandas as pd

from redraft.analysis.diagnosis import Diagnosis, Rates
from redraft.analysis.examples import Choice
from redraft.analysis.outcomes import Outcomes
from redraft.analysis.patterns import Pattern
from redraft.analysis.scores import Scores
from redraft.analysis.trust import TrustReport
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
    """How many batches were left out for being arms of experiments."""
