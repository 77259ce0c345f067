"""Carries the layout of a Word upload over to a text that was edited from it."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from redraft.layout.paragraphs import styles_within
from redraft.layout.word_lines import cell_spans, choose_model_line, count_cells, match_word_lines
from redraft.records.layout import Block, Cell, Layout, Style
from redraft.text.diff import find_mixed_changes
from redraft.text.diff_matching import Change
from redraft.text.words import Span

_NUMBER = re.compile(r"(\d{1,9})([.)])")


def carry_layout(layout: Layout, old: str, new: str) -> Layout:
    """Return the layout of `new`, given that of `old`, which has one block for each line."""
    if old == new:
        return layout
    before, after = old.split("\n"), new.split("\n")
    i, j = (list(accumulate((len(each) + 1 for each in lines), initial=0)) for lines in (before, after))
    models: list[int | None] = []
    styles: list[Style] = []
    blocks: list[Block] = []
    for a, b, c, d in match_word_lines(before, after, layout.blocks):
        for line in range(c, d):
            model = min(a + line - c, b - 1) if a < b else choose_model_line(layout.blocks, a, after[line])
            like = layout.blocks[model] if model is not None else Block(start=0, end=0)
            own = {"picture": False, "continues": False} if a + line - c >= b else {}
            block = _fit_block(like.model_copy(update=own), after[line], j[line], min(j[line + 1], len(new)))
            blocks.append(block)
            models.append(model if block.kind == "item" else None)
            if block.cells:
                styles += _style_row(layout, old, like if a < b else None, after[line], j[line])
        if a < b and c < d and not blocks[-1].cells:
            styles += _carry_styles(layout.styles, old, (i[a], i[b] - 1), new[j[c] : j[d] - 1], j[c])
    return Layout(blocks=tuple(_renumber(blocks, models, layout.blocks)), styles=tuple(styles))


def _fit_block(like: Block, line: str, start: int, end: int) -> Block:
    if not line.strip():
        return Block(start=start, end=end, kind="blank")
    if not like.cells or count_cells(line) == 1:
        kind = "text" if like.cells or like.kind == "blank" else like.kind
        return like.model_copy(update={"start": start, "end": end, "kind": kind, "cells": ()})
    starts = [start, *(start + last for _, last in cell_spans(line)[:-1])]
    if sum(cell.columns for cell in like.cells) != len(starts):
        cells = [Cell(start=at) for at in starts]
    else:
        columns = accumulate((cell.columns for cell in like.cells), initial=0)
        cells = [
            cell.model_copy(update={"start": starts[at]})
            for cell, at in zip(like.cells, columns, strict=False)
        ]
    return like.model_copy(update={"start": start, "end": end, "cells": tuple(cells)})


def _style_row(layout: Layout, old: str, was: Block | None, line: str, start: int) -> Iterator[Style]:
    """Yield the styles of a row: its separators hidden, and each cell's own carried over."""
    earlier = cell_spans(old[was.start : was.end].removesuffix("\n")) if was else []
    at = 0
    for number, (first, last) in enumerate(cell_spans(line)):
        if at < first:
            yield Style(start=start + at, end=start + first, looks=("syntax",))
        if was and number < len(earlier):
            span = was.start + earlier[number][0], was.start + earlier[number][1]
            yield from _carry_styles(layout.styles, old, span, line[first:last], start + first)
        at = last


def _carry_styles(styles: Sequence[Style], old: str, span: Span, text: str, start: int) -> Iterator[Style]:
    """Yield the styles of a span of `old`, moved to `text`, which stands at `start`.

    New words take the style of the first of those that they replace.
    """
    own = styles_within(styles, *span)
    edges = {edge - span[0] for each in own for edge in (each.start, each.end)}

    def crosses_an_edge(change: Change) -> bool:
        return any(change.old_start < each < change.old_end for each in edges)

    changes = find_mixed_changes(old[slice(*span)], text, crosses_an_edge) if own else []
    for style in own:
        first, last = (
            start + _move(min(max(at, span[0]), span[1]) - span[0], changes, is_end)
            for at, is_end in ((style.start, style.start == style.end), (style.end, True))
        )
        # Whatever took the place of a mark is no mark.
        is_mark = (
            "syntax" not in style.looks or text[first - start : last - start] == old[style.start : style.end]
        )
        if is_mark and (first < last or style.start == style.end):
            yield style.model_copy(update={"start": first, "end": last})


def _move(offset: int, changes: Sequence[Change], is_end: bool) -> int:
    """Return where an edge of a style is after the changes. Words put in at an edge stay outside it."""
    shift = 0
    for a, b, _, d in changes:
        if offset < a or (offset == a and (is_end or a < b)):
            break
        if offset < b:
            return d
        shift = d - b
    return offset + shift


def _renumber(blocks: list[Block], models: list[int | None], old: Sequence[Block]) -> Iterator[Block]:
    """Yield the blocks with each numbered list counted again, as Word will count it."""
    lists: dict[int, tuple[int, int]] = {}  # For each old item: its list's first item, and that one's number.
    latest: dict[int, tuple[int, int]] = {}
    for at, block in enumerate(old):
        if block.kind == "item" and (match := _NUMBER.fullmatch(block.label or "")):
            number, (previous, counted) = int(match[1]), latest.get(block.level, (at, -2))
            lists[at] = lists[previous] if number == counted + 1 else (at, number)
            latest[block.level] = at, number
    counts: dict[int, int] = {}
    for block, model in zip(blocks, models, strict=True):
        if model not in lists or model is None:
            yield block
            continue
        first, number = lists[model]
        counts[first] = counts.get(first, number - 1) + 1
        yield block.model_copy(update={"label": f"{counts[first]}{(block.label or '.')[-1]}"})
