"""Holds a revision to what the rubric lets it change."""

from collections.abc import Sequence

from redraft.records import Finding, Round, Scope
from redraft.text.sentences import paragraph_spans, sentence_spans
from redraft.text.words import remove_spaces

_UNITS = {"paragraph": paragraph_spans, "sentence": sentence_spans}


def describe_scope(scope: Scope) -> str:
    """Return the scope as an instruction to the reviser."""
    where = f"Change only the {scope.edits}s that the findings quote." if scope.edits in _UNITS else ""
    amount = f"Change at most {scope.max_change:.0%} of the words." if scope.max_change < 1 else ""
    return f"{where} {amount}".strip()


def find_scope_breach(
    old: str, revision: Round, scope: Scope, faults: Sequence[Finding], targets: Sequence[Finding]
) -> str | None:
    """Return how the revision goes beyond the scope, as a sentence, or None if it does not."""
    ratio = revision.change_ratio
    if ratio is not None and ratio > scope.max_change:
        return f"It changes {ratio:.0%} of the text, and the rubric allows {scope.max_change:.0%}."
    # An omission, or a wrong length, has no place in the text to hold the revision to.
    if scope.edits not in _UNITS or any(target.span is None for target in targets):
        return None
    if _has_in_order(_find_protected(old, scope, faults), remove_spaces(revision.draft)):
        return None
    return f"It changes a {scope.edits} that no finding was about."


def _find_protected(old: str, scope: Scope, faults: Sequence[Finding]) -> list[str]:
    """Return the text before, between and after the sentences or paragraphs that have a finding."""
    spans = [finding.span for finding in faults if finding.span]
    pieces, at = [], 0
    for start, end in _UNITS[scope.edits](old):
        if any(start < last and first < end for first, last in spans):
            pieces.append(remove_spaces(old[at:start]))
            at = end
    return [*pieces, remove_spaces(old[at:])]


def _has_in_order(pieces: Sequence[str], text: str) -> bool:
    if not text.startswith(pieces[0]):
        return False
    at = 0
    for piece in pieces:
        at = text.find(piece, at)
        if at < 0:
            return False
        at += len(piece)
    return text.endswith(pieces[-1])
