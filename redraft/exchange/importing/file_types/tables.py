"""Reads rows from a grid of cells (CSV, TSV or a sheet), skipping whatever is above its header."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, pairwise
from typing import Any, TextIO

from redraft.exchange.errors import Unreadable
from redraft.exchange.importing.columns.column_names import field_of
from redraft.exchange.importing.mapping import Mapping, slug
from redraft.exchange.rows import REJECT_REASON_COLUMN, Row, RowError, make_row
from redraft.records.base import MAX_SOURCES

Cells = Sequence[str]
_UNIT = re.compile(r"\(.{1,12}\)|\[.{1,12}\]|[-%]")
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|average|mean):?", re.IGNORECASE)
_AMOUNT = re.compile(r"[-\d.,% ]+")
_FORMULA_ESCAPE = re.compile(r"^'(?=[\t\r]|[\s\x00-\x1f\u200b\ufeff]*[-=+@＝＋－＠])")
_HEADER_SEARCH_ROWS = 40
"""How many rows are searched for the header."""


class CellGrid:
    """A grid of cells whose header has been found, to be read once as rows."""

    def __init__(self, grid: Iterable[Cells], mapping: Mapping) -> None:
        self.notes: list[str] = []
        filled = ((number, cells) for number, cells in enumerate(grid, 1) if any(map(str.strip, cells)))
        top = list(islice(filled, _HEADER_SEARCH_ROWS))
        at, self.known = _find_header([cells for _, cells in top], mapping)
        self._header = [cell.strip(" \t\n\xa0\ufeff") for cell in top[at][1]] if top else []
        self._rest = chain(top[at + 1 :], filled)
        self.columns: list[str] = []
        self.empty = not top

    def rows(self) -> Iterator[Row]:
        self.columns = _column_names(self._header)
        # A file of rejects has its formulas escaped.
        escaped = REJECT_REASON_COLUMN in self.columns
        for number, cells in self._body():
            if [cell.strip(" \ufeff") for cell in cells] == self._header or list(cells) == ["\x1a"]:
                continue  # Files that were joined together repeat their header.
            if escaped:
                cells = [re.sub(_FORMULA_ESCAPE, "", cell) for cell in cells]
            data: dict[str, Any] = dict.fromkeys(self.columns)
            data.update((name, cell) for name, cell in zip(self.columns, cells, strict=False) if cell.strip())
            if extra := [cell for cell in cells[len(self.columns) :] if cell.strip()]:
                fault = RowError("has more cells than the header. Quote cells that hold its separator")
                yield Row(number, data | {"": extra}, fault)
            else:
                yield make_row(number, data)

    def _body(self) -> Iterator[tuple[int, Cells]]:
        """Yield the rows under the header, except units at the top, totals at the foot or a code fence."""
        marked = pairwise(chain(self._rest, [(0, [])]))
        for position, ((number, cells), (following, _)) in enumerate(marked):
            first, *others = [cell.strip() for cell in cells if cell.strip()]
            sparse = len(others) + 1 < len(self._header)
            units = not position and not cells[0].strip() and all(map(_UNIT.fullmatch, (first, *others)))
            totals = not following and _TOTAL.fullmatch(first) and all(map(_AMOUNT.fullmatch, others))
            if sparse and (units or totals):
                self.notes.append(f"Row {number} holds {'units' if units else 'totals'}, and was left out.")
            elif following or others or first != "```":
                yield number, cells


def _column_names(header: Cells) -> list[str]:
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = cell or f"column {position}"
        if name in names and field_of(name):
            raise Unreadable(f'has two columns named "{name}". Number them, as in {name}_1 and {name}_2')
        names[f"{name} (column {position})" if name in names else name] = None
    return list(names)


def _find_header(top: Sequence[Cells], mapping: Mapping) -> tuple[int, int]:
    """Return the index of the header row, and how many of its names are known."""
    if not top:
        return 0, 0
    wanted = {slug(column) for columns in mapping.columns.values() for column in columns}
    widths = [sum(bool(cell.strip()) for cell in cells) for cells in top]
    known = [
        len({cell for cell in cells if len(cell) < 100 and (field_of(cell) or slug(cell) in wanted - {""})})
        for cells in top
    ]
    usual = max(Counter(widths).items(), key=lambda item: (item[1], item[0]))[0]
    at = known.index(max(known))
    if known[at] < 2 and known[at] != widths[at]:
        at = next(at for at, width in enumerate(widths) if width >= usual)
    return at, known[at]


def read_delimited(text: TextIO, sample: str, mapping: Mapping) -> CellGrid:
    return CellGrid(read_cells(text, sample, mapping), mapping)


def read_cells(text: TextIO, sample: str, mapping: Mapping) -> Iterator[Cells]:
    """Return the rows of delimited text, detecting its separator and quoting from the sample."""
    csv.field_size_limit(MAX_SOURCES + 1)
    stated = re.match(r'"?sep=(.)"?[\r\n]', sample)
    marks = stated[1] if stated else ",;\t|"

    def fit(mark: str) -> tuple[int, int, int]:
        top = _read_top_rows(sample, delimiter=mark)
        at, known = _find_header(top, mapping)
        width = len(top[at]) if top else 0
        return known, sum(len(cells) == width > 1 for cells in top[at:]), width

    mark = max(marks, key=fit)
    top = _read_top_rows(sample, delimiter=mark)
    header = top[_find_header(top, mapping)[0]] if top else []
    dialect: dict[str, Any] = {
        "delimiter": mark,
        "skipinitialspace": len(header) > 1 and all(cell.startswith(" ") for cell in header[1:]),
    }
    if mark == "\t" and _is_unquoted(sample, len(header)):
        dialect["quoting"] = csv.QUOTE_NONE
    return _read_records(text, dialect, skip_first=bool(stated))


def _read_top_rows(sample: str, **dialect: Any) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        records = csv.reader(io.StringIO(sample, newline=None), **dialect)
        rows.extend(islice((cells for cells in records if any(map(str.strip, cells))), _HEADER_SEARCH_ROWS))
    return rows


def _is_unquoted(sample: str, width: int) -> bool:
    """Return whether the sample is TSV that uses no quoting.

    Many programs write TSV with no quoting, so that a cell may open with a quotation mark.
    """
    try:
        list(csv.reader(io.StringIO(sample, newline=None), delimiter="\t", strict=True))
    except csv.Error as error:
        plain = _read_top_rows(sample, delimiter="\t", quoting=csv.QUOTE_NONE)
        return "expected after" in str(error) and all(len(cells) == width for cells in plain)
    return False


def _read_records(text: TextIO, dialect: dict[str, Any], skip_first: bool) -> Iterator[Cells]:
    number = 0
    try:
        for number, cells in enumerate(csv.reader(text, strict=True, **dialect), 1):
            yield [] if skip_first and number == 1 else cells
    except csv.Error as error:
        # Where the next row starts is no longer known, so this one cannot just be skipped.
        if "field limit" in str(error):
            fault = (
                f"a cell is over the limit of {MAX_SOURCES:,} characters. Shorten it, or close its quotation"
            )
        else:
            fault = 'a quotation mark is not closed, or not doubled. Inside a quoted cell, write " as ""'
        raise Unreadable(f"cannot be read from row {number + 1}: {fault}") from None
