"""Compares two texts line by line, as code is compared."""

import re
from collections.abc import Sequence
from itertools import accumulate

from redraft.text.diff_matching import Change, common_runs, find_gaps

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def find_line_changes(old: str, new: str) -> list[Change]:
    """Return each stretch of whole lines that differs, be it only in whitespace."""
    before, after = _LINE.findall(old), _LINE.findall(new)
    i, j = ([0, *accumulate(map(len, lines))] for lines in (before, after))
    gaps = find_gaps(common_runs(before, after), len(before), len(after))
    return [Change(i[a], i[b], j[c], j[d]) for a, b, c, d in gaps]


def align_line_rows(old: str, new: str, changes: Sequence[Change]) -> list[Change]:
    """Split both texts into rows: one for each change, and one for each line between them."""
    rows: list[Change] = []
    i = j = 0
    for change in [*changes, Change(len(old), len(old), len(new), len(new))]:
        shift = j - i
        lines = (each.span() for each in _LINE.finditer(old, i, change.old_start))
        rows += [Change(start, end, start + shift, end + shift) for start, end in lines]
        rows.append(change)
        i, j = change.old_end, change.new_end
    return rows[:-1]
