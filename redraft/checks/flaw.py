"""Holds `Flaw`, which a check raises on a draft's plain text, and turns one into a finding."""

import re
from typing import NamedTuple

from redraft.evidence.parsing import ParsedText
from redraft.evidence.source_index import SourceIndex, SourceSentence
from redraft.records import Finding
from redraft.records.assessment import Strength
from redraft.text.words import Span

MOST_FINDINGS = 200
_SEVERITY = {"contradicted": 5, "absent": 4, "doubt": None}
DOUBT_REASON = "The checks compare words and figures, and cannot be sure of this."


class Flaw(NamedTuple):
    """A defect or a doubt, placed in the draft's plain text."""

    kind: str
    strength: Strength
    span: Span
    """Its place in `ParsedText.text`."""
    problem: str
    fix: str
    line: SourceSentence | None = None
    """The source sentence on the same subject."""
    replacement: str | None = None

    def finding(self, criterion: str, draft: ParsedText, index: SourceIndex) -> Finding:
        """Return the finding, placed in the draft as it was written."""
        span, replacement = self.span, self.replacement if self.strength == "contradicted" else None
        if replacement and _has_markup(span, draft):
            span, replacement = _drop_shared_unit(span, replacement, draft.text)
        start, end = draft.origin(span)
        if _has_markup(span, draft):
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
            unverified=DOUBT_REASON if self.strength == "doubt" else None,
        )


def _has_markup(span: Span, draft: ParsedText) -> bool:
    return draft.original[slice(*draft.origin(span))] != draft.text[slice(*span)]


def _drop_shared_unit(span: Span, replacement: str, text: str) -> tuple[Span, str]:
    """Return the span and its replacement without the words that end both, as in "**4** years"."""
    unit = re.search(r"(?<=\d)\D+$", replacement)
    if unit is None or not text.endswith(unit[0], *span):
        return span, replacement
    return (span[0], span[1] - len(unit[0])), replacement[: unit.start()]
