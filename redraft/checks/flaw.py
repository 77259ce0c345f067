"""What a check notices in the plain text of a draft, and the finding that this becomes."""

from typing import NamedTuple

from redraft.evidence.parsing import ParsedText
from redraft.evidence.source_index import Line, SourceIndex
from redraft.records import Finding
from redraft.records.assessment import Strength
from redraft.text.words import Span

MOST_FINDINGS = 200
_SEVERITY = {"contradicted": 5, "absent": 4, "doubt": None}
DOUBT = "The checks compare words and figures, and cannot be sure of this."


class Flaw(NamedTuple):
    kind: str
    strength: Strength
    span: Span
    """In `ParsedText.text`."""
    problem: str
    fix: str
    line: Line | None = None
    """What the sources say on the matter."""
    replacement: str | None = None

    def finding(self, criterion: str, draft: ParsedText, index: SourceIndex) -> Finding:
        """Return the finding, placed in the draft as it was written."""
        span, replacement = self.span, self.replacement if self.strength == "contradicted" else None
        start, end = draft.origin(span)
        if draft.original[start:end] != draft.text[slice(*span)]:
            replacement = None  # It would take some of Markdown's marks with it.
        return Finding(
            criterion=criterion,
            strength=self.strength,
            quote=draft.original[start:end],
            start=start,
            end=end,
            problem=self.problem,
            evidence=index.quote(self.line) if self.line else None,
            passage=index.passage(self.line) if self.line else None,
            severity=_SEVERITY[self.strength],
            blocking=self.strength != "doubt",
            fix=self.fix,
            replacement=replacement,
            unverified=DOUBT if self.strength == "doubt" else None,
        )
