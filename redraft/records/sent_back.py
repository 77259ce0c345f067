"""What an editor asks of the loop. It stands apart from the assessment, and no critic is shown it."""

from typing import NamedTuple

from redraft.records.assessment import Finding
from redraft.records.base import Record


class SentBack(Record):
    """An editor's instructions to the loop. Spans count in the editor's text."""

    decision: str
    reviewer: str
    note: str | None = None
    findings: tuple[Finding, ...] = ()
    """The real and missed defects that the text still has."""
    false_alarms: tuple[Finding, ...] = ()

    @property
    def asks(self) -> bool:
        """Whether it asks for a revision. With no note or defect left, it wants only the critic's view."""
        return bool(self.note or self.findings)


class WaitingRequest(NamedTuple):
    """A text that was sent back, and that the loop is not working on."""

    batch: str
    run: str
    title: str
    decision: str
    reviewer: str
    note: str | None
    broke_off: str | None = None
    """The reason that work on it stopped, if it had started."""
