"""What a check notices in the plain text of a draft, and the finding that this becomes."""

import re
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
        if replacement and _has_marks(span, draft):
            span, replacement = _without_unit(span, replacement, draft.text)
        start, end = draft.origin(span)
        if _has_marks(span, draft):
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


def _has_marks(span: Span, draft: ParsedText) -> bool:
    return draft.original[slice(*draft.origin(span))] != draft.text[slice(*span)]


def _without_unit(span: Span, replacement: str, text: str) -> tuple[Span, str]:
    """Return the span and its replacement without the words that end both, as in "**4** years"."""
    unit = re.search(r"(?<=\d)\D+$", replacement)
    if unit is None or not text.endswith(unit[0], *span):
        return span, replacement
    return (span[0], span[1] - len(unit[0])), replacement[: unit.start()]
