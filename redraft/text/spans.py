"""Maps a span of one text into another, through the changes between them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter

from redraft.text.diff_matching import Change
from redraft.text.words import Span

_START, _END = attrgetter("old_start"), attrgetter("old_end")


def find_touching_changes(span: Span, changes: Sequence[Change]) -> range:
    """Return the positions of the changes that alter the span's text. One that only borders it does not."""
    return range(bisect_right(changes, span[0], key=_END), bisect_left(changes, span[1], key=_START))


def project_span(span: Span, changes: Sequence[Change]) -> Span:
    """Return where the span is in the new text, grown to take in the changes that touch it."""
    inside = find_touching_changes(span, changes)

    def shift(before: int) -> int:
        return changes[before - 1].new_end - changes[before - 1].old_end if before else 0

    if not inside:
        return span[0] + shift(inside.start), span[1] + shift(inside.start)
    start, end = min(span[0], changes[inside[0]].old_start), max(span[1], changes[inside[-1]].old_end)
    return start + shift(inside.start), end + shift(inside.stop)


def spans_overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]
