"""Finds Markdown's marks and a text's tables, so that the checks can read the words alone."""

import html
import re
from collections.abc import Iterator
from itertools import groupby, takewhile
from typing import Literal, NamedTuple

from redraft.evidence.position_map import Edit
from redraft.text.words import Span

CELL_BREAK = " | "

# Not a parser: models write much Markdown that one would show with its marks left in.
_INLINE = re.compile(
    r"(?=[*_`~!\[<\\&\r#])(?:#DIV/0!|"
    r"(?P<link>!?\[)(?=[^\[\]\n]{0,300}\]\()|(?P<escape>\\)(?=[!-/:-@\[-`{-~])|~~[^~\n]++~~|`{1,2}|\r"
    r"|(?<![\w*])\*{1,3}(?=[^\s*])|(?<=[^\s*])\*{1,3}(?![\w*])|(?<=[^\s*])\*\*(?!\d)|\*\*(?<!\d\*\*)"
    r"|(?<!\w)_{1,2}(?=[^\s_])|(?<=[^\s_])_{1,2}(?!\w)|</?(?:b|i|u|em|strong)>"
    r"|(?P<space><br ?/?>)|(?P<entity>&#?\w{1,8};)"
    r")|\]\((?:[^()\s]|\([^()\s]{0,100}\)){0,2000}+(?: \"[^\"\n]{0,200}\")?\)"
)
_BLOCK = re.compile(
    r" {0,3}(?:> ?)*+(?:(?P<fence>```+|~~~+)[ \t]*(?P<info>[\w+-]*)\s*$|(?P<heading>#{1,6}[ \t\xa0]+)"
    r"|(?P<rule>[-*_=|: ]{3,}\s*$)|(?=(?P<bold>\*\*[^*]{1,80}[^*.!]\*\*\s*$)))?"
)
_SEPARATORS = {
    "|": re.compile(r" {0,40}(?<!\\)\| {0,40}"),
    "\t": re.compile(r"\t"),
    # Prose has a space after its commas.
    ",": re.compile(r'"[^"\n]{0,500}"|,(?! )'),
    ";": re.compile(r'"[^"\n]{0,500}"|;(?! )'),
    ", ": re.compile(", "),
}
_NUMBERS = re.compile(r"(?<=[^\d\s,])(?: +[$£€]?-?\d(?:[\d.,]*\d)?%?){3,}+$")
_NUMBER = re.compile(r"\W?(?!(?:19|20)\d\d$)[\d.,]+\W?")
"""A cell that is a number and no year, so that its row is no header."""
_OUTER_PIPE = re.compile(r"(?<![^\n]) *\| *| ?\|\s*$")
_NOT_CODE = ("text", "markdown", "md", "json", "csv", "tsv")
_LONGEST_HEADER = 80


_Row = tuple[Span, str, list[Span]]
"""A line's span, its cell separator, and the span of each occurrence of that."""


class MarkupLine(NamedTuple):
    """A line that is not running prose."""

    start: int
    end: int
    kind: Literal["heading", "row", "code"]
    columns: tuple[str, ...] = ()
    """The header of each cell in a table's row."""


def find_markup(text: str) -> tuple[list[Edit], list[MarkupLine]]:
    """Return the edits that leave only the words, and the headings, table rows and lines of code."""
    edits: list[Edit] = []
    blocks: list[MarkupLine] = []
    prose: list[Span] = []
    fenced, is_code = False, False
    for line in re.finditer(r"[^\n]+", text):
        start, end = line.span()
        opening = _BLOCK.match(text, start, end)
        assert opening
        if opening["fence"]:
            fenced = not fenced
            is_wrapper = not blocks and not prose and not opening["info"]
            is_code = fenced and not is_wrapper and opening["info"] not in _NOT_CODE
        if opening["fence"] or (opening["rule"] and not is_code):
            edits.append((start, end, ""))
        elif is_code:
            blocks.append(MarkupLine(start, end, "code"))
        else:
            edits += [(start, opening.end(), "")] if opening[0] else []
            edits += _strip_inline_marks(text, opening.end(), end)
            if opening["heading"] or opening["bold"]:
                blocks.append(MarkupLine(start, end, "heading"))
            elif line[0].strip():
                prose.append((opening.end(), end))
    for block, row_edits in _find_table_rows(text, prose):
        blocks.append(block)
        edits += row_edits
    return _drop_overlapping(edits), sorted(blocks)


def _strip_inline_marks(text: str, start: int, end: int) -> list[Edit]:
    marks = _INLINE.finditer(text, start, end)
    return [(*mark.span(), " " if mark["space"] else html.unescape(mark["entity"] or "")) for mark in marks]


def _find_table_rows(text: str, lines: list[Span]) -> Iterator[tuple[MarkupLine, list[Edit]]]:
    """Yield each table row with its edits. A table is two or more adjacent lines with as many cells."""
    rows = ((line, *_find_cell_breaks(text, *line)) for line in lines)
    for (separator, count), group in groupby(rows, key=lambda row: (row[1], len(row[2]))):
        table = list(group)
        if not count or len(table) < 2 or (separator == ", " and not _is_mostly_numbers(text, table[1:])):
            continue
        # A spreadsheet's title has as many cells as its table, and most are empty.
        titles = list(takewhile(lambda row: _is_title(_split_cells(text, row)), table[:-2]))
        for (start, end), _, breaks in titles:
            yield MarkupLine(start, end, "heading"), [(*each, " ") for each in breaks]
        table = table[len(titles) :]
        start, end = table[0][0]
        columns = tuple(cell[:_LONGEST_HEADER] for cell in _split_cells(text, table[0]))
        is_header = not any(map(_NUMBER.fullmatch, columns))
        if separator in (",", ";") and (
            not is_header or re.search(r"\d,\d{3}(?!\d)|[.!?]\s*$", text[start:end])
        ):
            continue
        for at, ((start, end), _, breaks) in enumerate(table):
            edits = [(*each, CELL_BREAK) for each in breaks] + [(end, end, "\n")]
            edits += [(*edge.span(), "") for edge in _OUTER_PIPE.finditer(text, start, end)]
            kind: Literal["heading", "row"] = "heading" if is_header and not at else "row"
            yield MarkupLine(start, end, kind, columns if is_header and at else ()), edits


def _split_cells(text: str, row: _Row) -> list[str]:
    (start, end), _, breaks = row
    spans = zip([start, *(b for _, b in breaks)], [*(a for a, _ in breaks), end], strict=True)
    return [_INLINE.sub("", text[a:b]).strip(' |"') for a, b in spans]


def _is_title(cells: list[str]) -> bool:
    return 2 * cells.count("") > len(cells) and not any(map(_NUMBER.fullmatch, cells))


def _is_mostly_numbers(text: str, rows: list[_Row]) -> bool:
    cells = [cell for row in rows for cell in _split_cells(text, row)]
    return len(rows) > 1 and 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) >= len(cells)


def _find_cell_breaks(text: str, start: int, end: int) -> tuple[str, list[Span]]:
    """Return the line's separator, and where it stands between two cells."""
    line = text[start:end]
    first, last = start + len(line) - len(line.lstrip()), start + len(line.rstrip(" \r"))
    for separator, pattern in _SEPARATORS.items():
        found = (each.span() for each in pattern.finditer(text, first, last) if each[0][0] != '"')
        if separator in line and (
            breaks := [(a, b) for a, b in found if separator != "|" or first < a < b < last]
        ):
            return separator, breaks
    # Copied from a PDF, a row has only spaces between its numbers.
    if numbers := _NUMBERS.search(text, max(first, last - 300), last):
        return " ", [each.span() for each in re.compile(" +").finditer(text, *numbers.span())]
    return "", []


def _drop_overlapping(edits: list[Edit]) -> list[Edit]:
    """Return the edits in order, without any that overlaps an earlier one."""
    kept: list[Edit] = []
    for edit in sorted(edits):
        if not kept or edit[0] >= kept[-1][1]:
            kept.append(edit)
    return kept
