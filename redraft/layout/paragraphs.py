"""Turns a text and its layout into what a reader sees: paragraphs and rows of styled runs, with no marks."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter, itemgetter
from typing import NamedTuple

from redraft.records.layout import Block, BlockKind, Layout, Look, Style, is_safe_link
from redraft.text.words import Span

_LINE_END = re.compile(r"\r\n?|\n")


class TextRun(NamedTuple):
    """Words with one set of looks, and where they start in the text."""

    start: int
    text: str
    looks: tuple[Look, ...] = ()
    link: str | None = None
    changed: bool = False


class Paragraph(NamedTuple):
    block: Block
    cells: list[list[TextRun]]
    """The runs of each of a row's cells. Any other paragraph has one list."""


def line_spans(text: str) -> list[tuple[int, int, int]]:
    """Return where each line starts, where its words end, and where its line end does."""
    ends = [*(each.span() for each in _LINE_END.finditer(text)), (len(text), len(text))]
    return [(start, *end) for start, end in zip((0, *(end for _, end in ends)), ends, strict=False)]


def lay_out_lines(text: str, kind: BlockKind = "text") -> Layout:
    """Return a layout in which every line is a block of this kind."""
    return Layout(blocks=tuple(Block(start=start, end=end, kind=kind) for start, _, end in line_spans(text)))


def styles_within(styles: Sequence[Style], start: int, end: int) -> Sequence[Style]:
    """Return the styles that overlap the span. A note's mark goes with the text before it."""
    first = bisect_right(styles, start, key=attrgetter("end"))
    near = styles[first : bisect_right(styles, end, key=attrgetter("start"))]
    return [each for each in near if each.start < end or each.start == each.end]


def list_paragraphs(text: str, layout: Layout, changed: Sequence[Span] = ()) -> list[Paragraph]:
    """Return the paragraphs. Runs within the `changed` spans say so, and marks there are kept."""
    found: list[Paragraph] = []
    for block in layout.blocks:
        if block.kind in ("blank", "syntax"):
            continue
        last = block.start + len(text[block.start : block.end].removesuffix("\n").removesuffix("\r"))
        edges = [*(cell.start for cell in block.cells), last] if block.cells else [block.start, last]
        cells = [list(_read_runs(text, layout.styles, span, changed)) for span in pairwise(edges)]
        if block.continues and found:
            found[-1].cells[-1].extend([TextRun(block.start - 1, "\n"), *cells[0]])
        else:
            found.append(Paragraph(block, cells))
    return found


def find_syntax(layout: Layout) -> list[Span]:
    """Return the spans of the marks, which a reader does not see as text."""
    inline = [(each.start, each.end) for each in layout.styles if {"syntax", "number"} & {*each.looks}]
    return inline + [(each.start, each.end) for each in layout.blocks if each.kind == "syntax"]


def _read_runs(text: str, styles: Sequence[Style], span: Span, changed: Sequence[Span]) -> Iterator[TextRun]:
    at, last = span
    for style in styles_within(styles, *span):
        start, end = max(style.start, at), min(style.end, last)
        yield from _split_at_changes(TextRun(at, text[at:start]), changed)
        at = end
        looks = tuple(look for look in style.looks if look not in ("syntax", "wrap"))
        link = style.link if style.link and is_safe_link(style.link) else None
        run = TextRun(start, text[start:end], looks, link)
        if "number" in looks:
            continue
        if style.shows or "wrap" in style.looks:
            yield run._replace(text=style.shows or " ")
        else:
            parts = _split_at_changes(run, changed)
            yield from (
                each
                for each in parts
                if "syntax" not in style.looks or (each.changed and each.text.strip(" |"))
            )
    yield from _split_at_changes(TextRun(at, text[at:last]), changed)


def _split_at_changes(run: TextRun, changed: Sequence[Span]) -> Iterator[TextRun]:
    first, last = run.start, run.start + len(run.text)
    near = changed[
        bisect_right(changed, first, key=itemgetter(1)) : bisect_left(changed, last, key=itemgetter(0))
    ]
    edges = [first, *(min(max(edge, first), last) for span in near for edge in span), last]
    for at, (start, end) in enumerate(pairwise(edges)):
        if start < end:
            yield run._replace(start=start, text=run.text[start - first : end - first], changed=at % 2 == 1)


def group_tables(paragraphs: Sequence[Paragraph]) -> list[list[Paragraph]]:
    """Return the rows of each table as one list, and each other paragraph in a list of its own."""
    groups: list[list[Paragraph]] = []
    for paragraph in paragraphs:
        last = groups[-1][-1].block if groups else None
        if (
            last
            and last.cells
            and paragraph.block.cells
            and (last.kind, paragraph.block.kind) != ("row", "header")
        ):
            groups[-1].append(paragraph)
        else:
            groups.append([paragraph])
    return groups
