"""Merges two sets of changes to one text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from redraft.layout.drafts import Differ
from redraft.text.diff import Change, changes_between
from redraft.text.spans import find_touching_changes


class Combined(NamedTuple):
    """The result of a merge."""

    text: str
    changes: list[Change]
    """The changes from the base to the text."""
    added: list[int]
    """The positions of the changes that came from the other text."""
    clashes: list[tuple[str, str]]
    """The places where both changed the same words: one's own, which are kept, and the other's."""


def combine(base: str, own: str, other: str, differ: Differ = changes_between) -> Combined:
    """Return `own` with each change of `other` that leaves its own changes to `base` alone."""
    ours, clashes = differ(base, own), []
    edits = [(each, own, False) for each in ours]
    for change in differ(base, other):
        theirs = other[change.new_start : change.new_end]
        if not (conflicts := list(_find_conflicts(change, ours))):
            edits.append((change, other, True))
        elif (mine := own[conflicts[0].new_start : conflicts[-1].new_end]) != theirs or conflicts[0][
            :2
        ] != change[:2]:
            clashes.append((mine, theirs))
    pieces: list[str] = []
    changes: list[Change] = []
    added: list[int] = []
    at = shift = 0
    for (a, b, c, d), source, from_other in sorted(edits, key=lambda each: each[0][:2]):
        added += [len(changes)] * from_other
        pieces += [base[at:a], source[c:d]]
        changes.append(Change(a, b, a + shift, a + shift + d - c))
        at, shift = b, shift + (d - c) - (b - a)
    return Combined("".join(pieces) + base[at:], changes, added, clashes)


def _find_conflicts(change: Change, ours: Sequence[Change]) -> Iterator[Change]:
    """Yield the changes that overlap this one. An insertion also conflicts with what it borders.

    The order of the two would be in doubt.
    """
    start, end = change[:2]
    for each in (ours[at] for at in find_touching_changes((start - 1, end + 1), ours)):
        inserts = start == end or each.old_start == each.old_end
        if (each.old_start < end and start < each.old_end) or inserts:
            yield each
