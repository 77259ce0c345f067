"""Reads a workbook or a CSV file as a source: each row a line, with | between its cells."""

import datetime
import io
import re
import zipfile
from collections import Counter
from typing import Any

import openpyxl
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils import range_boundaries

from redraft.exchange.documents.extract import Extract
from redraft.exchange.errors import Unreadable, read_markup, reject_zip_bomb
from redraft.exchange.importing.file_types.excel import add_units, cell_text, errors_as_unreadable
from redraft.exchange.importing.file_types.tables import read_cells
from redraft.exchange.importing.mapping import Mapping
from redraft.text.superscripts import strike, subscript, superscript

_RANGE = re.compile(rb"<(?:\w+:)?(?:mergeCell|hyperlink|comment)\s[^<>]*?\bref\s*=\s*[\"']([^\"']*)")
_UNCALCULATED = re.compile(rb"(?:</f>|<f\b[^<>]*/>)\s*(?:<v ?/>|<v></v>)?\s*</c>")
_EMPTY_RESULT = re.compile(rb't="str"[^<>]*>\s*<f\b[^<>]*>[^<]*(?:</f>)?\s*(?:<v ?/>|<v></v>)')
_MOST_MERGED = 200_000


def read_delimited_source(text: str, into: Extract) -> None:
    for cells in read_cells(io.StringIO(text, newline=None), text[:100_000], Mapping()):
        into.write_row(cells)


def read_workbook(data: bytes, into: Extract) -> None:
    """Read each visible sheet. A merged cell's text is repeated in each column and row that it covers."""
    with errors_as_unreadable():
        unread = _measure(zipfile.ZipFile(io.BytesIO(data)))
        book = openpyxl.load_workbook(io.BytesIO(data), data_only=True, rich_text=True, keep_links=False)
    sheets = [each for each in book.worksheets if each.sheet_state == "visible"]
    unread["hidden sheet"] = len(book.worksheets) - len(sheets)
    for sheet in sheets:
        with errors_as_unreadable():
            rows = _read_rows(sheet)
        if rows:
            # A name such as "2025" says what the figures are of. A lone "Sheet1" says nothing.
            if len(sheets) > 1 or not re.fullmatch(r"Sheet ?\d*", sheet.title):
                into.write(sheet.title, f"sheet “{sheet.title}”", after="\n\n")
            else:
                into.places.append((0, f"sheet “{sheet.title}”"))
            columns = sorted({column for cells in rows.values() for column in cells})
            for number in sorted(rows):
                into.write_row(rows[number].get(each, "") for each in columns)
    into.note_unread(unread, "If that matters, open it in Excel, show every sheet, and save it again")


def _measure(archive: zipfile.ZipFile) -> Counter[str]:
    """Refuse a workbook that would take too much memory, and count what openpyxl will not read."""
    reject_zip_bomb(archive)
    unread: Counter[str] = Counter()
    nodes = merged = 0
    for name in (each for each in archive.namelist() if "/media/" not in each and not each.endswith(".bin")):
        markup, nodes = read_markup(archive, name, nodes)
        for reference in _RANGE.findall(markup):
            left, top, right, bottom = (each or 1 for each in range_boundaries(reference.decode()))
            merged += (abs(right - left) + 1) * (abs(bottom - top) + 1)
        if merged > _MOST_MERGED:
            raise Unreadable(f"has over {_MOST_MERGED:,} merged or linked cells. Save it as .csv")
        unread["uncalculated formula"] += len(_UNCALCULATED.findall(markup)) - len(
            _EMPTY_RESULT.findall(markup)
        )
        unread["text box"] += markup.count(b":txBody>") // 2
    return +unread


def _read_rows(sheet: Any) -> dict[int, dict[int, str]]:
    rows: dict[int, dict[int, str]] = {}
    # The public iterators would make every empty cell up to the last styled one.
    for (row, column), cell in sheet._cells.items():
        if cell.value is not None and (text := _read_cell(cell)).strip():
            rows.setdefault(row, {})[column] = text
    titles = {row for row, cells in rows.items() if len(cells) == 1}
    for merged in sheet.merged_cells.ranges:
        text = rows.get(merged.min_row, {}).get(merged.min_col, "")
        is_title = merged.min_row in titles and merged.min_row == merged.max_row and merged.min_col == 1
        for row, column in merged.cells if text and not is_title else ():
            rows.setdefault(row, {})[column] = text
    return rows


def _read_cell(cell: Any) -> str:
    value, font = cell.value, cell.font
    if isinstance(value, CellRichText):
        return "".join(_mark(str(each), getattr(each, "font", font)) for each in value)
    if isinstance(value, datetime.time):
        return value.isoformat("seconds" if value.second else "minutes")
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return _mark(
        add_units(cell_text(cell), value, cell.number_format or "") if is_number else cell_text(cell), font
    )


def _mark(text: str, font: Any) -> str:
    text = {"superscript": superscript, "subscript": subscript}.get(font.vertAlign, str)(text)
    return strike(text) if font.strike else text
