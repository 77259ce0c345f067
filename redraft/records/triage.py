"""What triage found for one critic, and the release that an admin began from it."""

from collections.abc import Sequence
from typing import NamedTuple

from redraft.records.base import Record
from redraft.records.wording import format_count


class TriageRelease(Record):
    """A standing order to approve the drafts that one version of a critic scores at or above a threshold."""

    critic: str
    version: str | None = None
    threshold: float
    by_score: bool
    max_error: float
    by: str
    time: str
    evidence: tuple[str, ...]
    """The ids of the runs whose labels set the threshold. Any other blind label is a spot check."""
    stopped: str | None = None
    """Why it has ended."""


class ReleaseReport(NamedTuple):
    order: TriageRelease
    released: int
    checks: int
    failed: int

    @property
    def sentence(self) -> str:
        done = (
            f"{format_count(self.released, 'draft')} released without review. "
            f"Spot checks so far: {self.checks:,}, of which {self.failed:,} failed."
        )
        return (
            f"Release has stopped: {self.order.stopped} {done}"
            if self.order.stopped
            else f"Release is on. {done}"
        )


class Point(NamedTuple):
    """One threshold, for the chart."""

    threshold: float
    share: float
    labels: int
    fails: int
    bound: float


class Triage(NamedTuple):
    critic: str
    max_error: float
    labels: int
    threshold: float | None
    by_score: bool
    share: float
    skip: Sequence[str]
    """The runs whose final draft has no verdict from a person, and may skip review."""
    sentence: str
    outlook: str
    """What more labels would buy."""
    notes: Sequence[str]
    points: Sequence[Point]
    barred: str | None
    """Why these drafts may not be released."""
