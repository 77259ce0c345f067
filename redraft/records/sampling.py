"""The candidates and votes that are kept when a model is asked the same thing several times."""

from pydantic import Field

from redraft.records.assessment import Assessment
from redraft.records.base import MAX_DRAFT, Record


class Candidate(Record):
    """One of the drafts that competed under best-of-N."""

    draft: str = Field(max_length=MAX_DRAFT)
    assessment: Assessment | None = None
    chosen: bool = False
    reason: str | None = None
    """Why it won or lost, as a sentence."""


class Choice(Record):
    """One distinct answer in a vote."""

    answer: str
    replies: tuple[str, ...] = Field(min_length=1)
    """The samples that voted for it, whole."""


class Tally(Record):
    """The result of a vote among samples."""

    choices: tuple[Choice, ...] = Field(min_length=1)
    """The answers, by most votes and then order of appearance. The first is the one that was used."""
    spoiled: tuple[str, ...] = ()
    """Samples in which no answer could be read."""
    tie: bool = False
    outcome: str
    """The count, as a sentence."""
