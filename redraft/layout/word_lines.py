"""Matches the lines of an edited Word draft to the upload's.

The desk and the Word writer both go by this, so an editor sees the styles that the file will get.
"""

import re
from collections.abc import Sequence

from redraft.records.layout import Block
from redraft.text.diff_matching import Change
from redraft.text.line_matching import GroupTest, KeyedLine, match_lines
from redraft.text.sentences import trim_span
from redraft.text.words import Span

CELL_BREAK = " | "
SEPARATOR = re.compile(r"(?<![^ ])\|(?![^ ])")
_LONGEST_NEW_HEADING = 100
_MOST_JOINED = 12


def cell_spans(line: str) -> list[Span]:
    """Return the span of each cell's words. A line that is no row has one."""
    edges = [0, *(edge for each in SEPARATOR.finditer(line) for edge in each.span()), len(line)]
    return [trim_span(line, start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]


def count_cells(line: str) -> int:
    return len(SEPARATOR.findall(line)) + 1


def match_word_lines(
    old: Sequence[str], new: Sequence[str], blocks: Sequence[Block], adjoin: GroupTest = lambda _: True
) -> list[Change]:
    """Return which old lines became which new ones. `blocks` has one block for each old line."""

    def can_join(group: Change) -> bool:
        if max(group.old_end - group.old_start, group.new_end - group.new_start) > _MOST_JOINED:
            return False
        joined = blocks[group.old_start : group.old_end]
        kinds = {each.kind for each in joined if each.kind != "blank"}
        has_rows = any(count_cells(each) > 1 for each in new[group.new_start : group.new_end])
        return kinds in ({"text"}, {"item"}) and not has_rows and adjoin(group)

    def can_replace(group: Change) -> bool:
        most = max(_LONGEST_NEW_HEADING, 2 * len(old[group.old_start]))
        return blocks[group.old_start].kind != "heading" or len(new[group.new_start]) <= most

    keyed = (
        [KeyedLine(each, str(each.strip() and count_cells(each))) for each in lines] for lines in (old, new)
    )
    return match_lines(next(keyed), next(keyed), can_join, can_replace)


def choose_model_line(blocks: Sequence[Block], at: int, line: str) -> int | None:
    """Return the old line whose style a new one takes, when it is put in before old line `at`.

    That is a row beside it if it has cells, and otherwise the paragraph before it or the next body text.
    """
    previous = next((n for n in range(at - 1, -1, -1) if blocks[n].kind != "blank"), None)
    following = next((n for n in range(at, len(blocks)) if blocks[n].kind != "blank"), None)
    beside = [each for each in (previous, following) if each is not None]
    if count_cells(line) > 1 and (rows := [each for each in beside if blocks[each].cells]):
        return min(rows, key=lambda each: blocks[each].kind == "header")
    if previous is not None and blocks[previous].kind in ("text", "item", "note") and line.strip():
        return previous
    if following is not None and blocks[following].kind == "item" and line.strip():
        return following
    body = (n for n in (*range(at, len(blocks)), *range(at - 1, -1, -1)) if blocks[n].kind == "text")
    return next((n for n in body if not blocks[n].quoted), None)
