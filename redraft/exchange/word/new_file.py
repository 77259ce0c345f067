"""Writes two versions of a laid-out text into an empty Word file, with their differences tracked."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from redraft.exchange.word.elements import Element, add, child, descendants, make, name_of
from redraft.exchange.word.lists import INDENT, Lists
from redraft.exchange.word.package import Package
from redraft.exchange.word.revisions import (
    STARTS_RTL,
    Fate,
    Revisions,
    clean_for_word,
    make_runs,
    set_property,
)
from redraft.layout.paragraphs import Paragraph, TextRun, group_tables
from redraft.records.layout import Block, Look
from redraft.text.authorship import Authorship
from redraft.text.diff import Change, find_mixed_changes
from redraft.text.line_matching import KeyedLine, match_lines

_PROPERTIES: dict[Look, tuple[str, dict[str, str]]] = {
    "bold": ("b", {}),
    "italic": ("i", {}),
    "underline": ("u", {"val": "single"}),
    "struck": ("strike", {}),
    "note": ("vertAlign", {"val": "superscript"}),
    "code": ("rStyle", {"val": "CodeChar"}),
}
_TEXT_WIDTH = 9_360
_Format = tuple[tuple[Look, ...], str | None] | Block
"""A character's looks and link or, for a paragraph's mark, its block."""


class _Characters(NamedTuple):
    """Paragraphs as one string, with a line end for each mark."""

    text: str
    formats: list[_Format]
    offsets: list[int]
    """Where each character is in the draft."""


def write_new_file(
    package: Package,
    old: Sequence[Paragraph],
    new: Sequence[Paragraph],
    revisions: Revisions,
    authorship: Authorship,
) -> None:
    """Fill the body. Accepting every change gives `new`, and rejecting every change gives `old`."""
    body = child(package.document, "body")
    assert body is not None
    section, writer = body[-1], _Writer(package, revisions, authorship)
    if all(_key_of(each) == "text 0" for each in (*old, *new)):
        writer.write_paragraphs(body, old, new)
    else:
        writer.write_blocks(body, group_tables(old), group_tables(new))
    if name_of(body[-1]) != "p":
        add(body, "p")
    body.append(section)


def _key_of(paragraph: Paragraph) -> str:
    """Return what two paragraphs or rows must share, for one to be an edit of the other."""
    block = paragraph.block
    size = len(paragraph.cells) if block.cells else block.level
    return f"{block.kind} {size}" + " quoted" * block.quoted + " bullet" * (block.label == "•")


def _match(old: Sequence[Sequence[Paragraph]], new: Sequence[Sequence[Paragraph]]) -> list[Change]:
    def keyed(rows: Sequence[Paragraph]) -> KeyedLine:
        cells = ("".join(run.text for run in cell) for row in rows for cell in row.cells)
        return KeyedLine(" ".join(cells), _key_of(rows[0]))

    def can_join(group: Change) -> bool:
        return all(
            each[0].block.kind == "text" for each in (*old[slice(*group[:2])], *new[slice(*group[2:])])
        )

    if old == new:
        return [Change(at, at + 1, at, at + 1) for at in range(len(old))]
    return match_lines([keyed(each) for each in old], [keyed(each) for each in new], can_join)


def _spell_out(paragraphs: Sequence[Paragraph]) -> _Characters:
    texts: list[str] = []
    formats: list[_Format] = []
    offsets: list[int] = []
    for block, cells in paragraphs:
        has_number = block.label and block.kind in ("heading", "note")
        # A paragraph of nothing but breaks is skipped when the file is read, so each becomes a paragraph.
        is_blank = block.kind == "text" and not any(run.text.strip() for run in cells[0])
        for run in [TextRun(block.start, f"{block.label} "), *cells[0]] if has_number else cells[0]:
            texts.append(text := clean_for_word(run.text))
            look = (run.looks, run.link)
            formats += [block if is_blank and each == "\n" else look for each in text]
            offsets += range(run.start, run.start + len(text))
        texts.append("\n")
        formats.append(block)
        offsets.append(max(block.end - 1, 0))
    return _Characters("".join(texts), formats, offsets)


def _is_alike(one: _Format, other: _Format) -> bool:
    return isinstance(other, Block) if isinstance(one, Block) else one == other


def _place_in_drafts(change: Change, old: _Characters, new: _Characters) -> Change:
    spans = (
        (side.offsets[start], side.offsets[end - 1] + 1) if start < end else (0, 0)
        for side, (start, end) in ((old, change[:2]), (new, change[2:]))
    )
    return Change(*next(spans), *next(spans))


def _list_changes(old: _Characters, new: _Characters, authorship: Authorship) -> Iterator[Change]:
    """Yield the changes of words, and the stretches between them whose looks differ."""
    if not (old.text and new.text):
        yield Change(0, len(old.text), 0, len(new.text))
        return
    i = j = 0
    # The last marks always pair, since Word cannot track the one that ends a story.
    before, after = old.text[:-1], new.text[:-1]
    found = find_mixed_changes(
        before, after, lambda each: authorship.is_shared(_place_in_drafts(each, old, new))
    )
    for change in (*found, Change(len(before), len(before), len(after), len(after))):
        kept = old.formats[i : change.old_start], new.formats[j : change.new_start]
        for is_alike, group in groupby(map(_is_alike, *kept)) if kept[0] != kept[1] else ():
            size = len(list(group))
            if not is_alike:
                yield Change(i, i + size, j, j + size)
            i, j = i + size, j + size
        yield change
        i, j = change.old_end, change.new_end


class _Writer:
    def __init__(self, package: Package, revisions: Revisions, authorship: Authorship) -> None:
        self._package, self._revisions, self._authorship = package, revisions, authorship
        self._lists = Lists(package)
        self._link_id = cache(package.add_link)
        self._open: Element | None = None

    def write_blocks(self, body: Element, old: list[list[Paragraph]], new: list[list[Paragraph]]) -> None:
        for a, b, c, d in _match(old, new):
            if a == b or c == d:
                pairs = [(each, list[Paragraph]()) for each in old[a:b]] + [([], each) for each in new[c:d]]
            else:
                pairs = [
                    ([each for own in old[a:b] for each in own], [each for own in new[c:d] for each in own])
                ]
            for before, after in pairs:
                is_table = (before or after)[0].block.cells
                (self._write_table if is_table else self.write_paragraphs)(body, before, after)

    def _write_table(self, body: Element, old: Sequence[Paragraph], new: Sequence[Paragraph]) -> None:
        if name_of(body[-1]) == "tbl":  # Or the two would become one.
            add(body, "p")
        add(properties := add(table := add(body, "tbl"), "tblPr"), "tblStyle", val="TableGrid")
        add(properties, "tblW", w=5_000, type="pct")
        grid, columns = add(table, "tblGrid"), max(len(each.cells) for each in (*old, *new))
        for _ in range(columns):
            add(grid, "gridCol", w=_TEXT_WIDTH // columns)
        for a, b, c, d in _match([[each] for each in old], [[each] for each in new]):
            if a < b and c < d:
                self._write_row(table, old[a:b], new[c:d], columns)
                continue
            for row in old[a:b]:
                self._write_row(table, [row], [], columns)
            for row in new[c:d]:
                self._write_row(table, [], [row], columns)

    def _write_row(
        self, table: Element, old: Sequence[Paragraph], new: Sequence[Paragraph], columns: int
    ) -> None:
        row, block = add(table, "tr"), (new or old)[0].block
        if block.kind == "header":
            add(add(row, "trPr"), "tblHeader")
        for column in range(max(len(block.cells), 1) + columns - sum(each.columns for each in block.cells)):
            cell, span = add(row, "tc"), block.cells[column].columns if column < len(block.cells) else 1
            add(properties := add(cell, "tcPr"), "tcW", w=span * _TEXT_WIDTH // columns, type="dxa")
            if span > 1:
                add(properties, "gridSpan", val=span)
            self.write_paragraphs(cell, *([_cell_of(each, column) for each in side] for side in (old, new)))
        if not (old and new):
            span_ = (0, 0, block.start, block.end) if new else (block.start, block.end, 0, 0)
            self._revisions.flag_row(
                row, "ins" if new else "del", self._authorship.of(Change(*span_))[bool(new)]
            )

    def write_paragraphs(self, parent: Element, old: Sequence[Paragraph], new: Sequence[Paragraph]) -> None:
        before, after, at = _spell_out(old), _spell_out(new), 0
        for change in _list_changes(before, after, self._authorship):
            a, b, c, d = change
            remover, writer = self._authorship.of(_place_in_drafts(change, before, after))
            self._write(parent, after, at, c, None, "")
            self._write(parent, before, a, b, "del", remover)
            self._write(parent, after, c, d, "ins", writer)
            at = d
        self._write(parent, after, at, len(after.text), None, "")

    def _write(
        self, parent: Element, side: _Characters, start: int, end: int, fate: Fate | None, author: str
    ) -> None:
        for format_, group in groupby(side.formats[start:end]):
            text = side.text[start : (start := start + len(list(group)))]
            if isinstance(format_, Block):
                for _ in text:
                    self._close(self._open_paragraph(parent), format_, fate, author)
                continue
            holder = self._open_paragraph(parent)
            looks, link = format_
            properties = make(parent, "rPr")
            for name, attributes in (_PROPERTIES[each] for each in looks if each in _PROPERTIES):
                set_property(properties, make(parent, name, **attributes))
            if link:
                set_property(properties, make(parent, "rStyle", val="Hyperlink"))
                holder = add(holder, "hyperlink")
                holder.set(f"{{{self._package.relationships}}}id", self._link_id(link))
            if fate:
                holder.append(holder := self._revisions.make(parent, fate, author))
            holder.extend(make_runs(parent, text, properties, fate))

    def _open_paragraph(self, parent: Element) -> Element:
        """Return the paragraph that is being written, and start one if there is none."""
        if self._open is None:
            self._open = add(parent, "p")
        return self._open

    def _close(self, paragraph: Element, block: Block, fate: Fate | None, author: str) -> None:
        properties = make(paragraph, "pPr")
        if style := _style_of(block):
            add(properties, "pStyle", val=style)
        if block.kind == "item":
            add(numbering := add(properties, "numPr"), "ilvl", val=max(block.level, 1) - 1)
            add(numbering, "numId", val=self._lists.choose(block, is_deleted=fate == "del"))
        if block.kind == "rule":
            add(add(properties, "pBdr"), "bottom", val="single", sz=6, space=1, color="auto")
        if STARTS_RTL.match("".join(each.text or "" for each in descendants(paragraph, "t", "delText"))):
            add(properties, "bidi")
        if name_of(paragraph.getprevious()) == "tbl" and block.kind != "heading":
            add(properties, "spacing", before=200)
        if block.level and block.kind in ("text", "code"):
            add(properties, "ind", left=INDENT * (block.level + 1))
        if block.cells and block.cells[0].align:
            add(properties, "jc", val=block.cells[0].align)
        if len(properties):
            paragraph.insert(0, properties)
        if fate:
            self._revisions.flag_mark(paragraph, fate, author)
        self._open = None


def _style_of(block: Block) -> str | None:
    if block.kind == "item":
        return "ListBullet" if block.label == "•" else "ListNumber"
    styles = {"heading": f"Heading{block.level}", "code": "Code", "row": "TableText", "header": "TableText"}
    return styles.get(block.kind, "Quote" if block.quoted else None)


def _cell_of(row: Paragraph, column: int) -> Paragraph:
    runs: list[TextRun] = row.cells[column] if column < len(row.cells) else []
    if row.block.kind == "header":
        runs = [each._replace(looks=(*each.looks, "bold")) for each in runs]
    return Paragraph(row.block.model_copy(update={"cells": row.block.cells[column : column + 1]}), [runs])
