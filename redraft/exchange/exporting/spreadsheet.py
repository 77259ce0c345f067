"""Writes rows as CSV or as an Excel workbook, with no cell that runs as a formula or overflows."""

import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import chain, count, islice
from typing import IO, Any

MAX_CELL = 32_767
"""Excel's limit, in UTF-16 units. It spills the rest of a longer CSV cell into new, unguarded ones."""
MAX_ROWS = 1_048_576
_CUT = " [Cut short. The JSONL export has the whole text.]"
_FORMULA_STARTS = frozenset("=+-@＝＋－＠")
# Some split at semicolons and tabs as well as at commas.
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')
# What XML cannot carry, and an underscore that would be read as the start of such an escape.
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{1,4}[_\x00-\x1f\ufffe\uffff])")
_WIDTHS = {"batch": 18, "run": 22, "reviewer": 18, "note": 45, "quote": 30, "text": 45, "time": 26}


def csv_row(cells: Iterable[object]) -> str:
    return ",".join(map(_csv_cell, cells)) + "\r\n"


def _csv_cell(value: object) -> str:
    if not isinstance(value := _flatten(value), str):
        return "" if value is None else json.dumps(value)
    # The apostrophe makes a spreadsheet show the cell instead of running it.
    text = ("'" if _looks_like_formula(value) else "") + _truncate(value)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _looks_like_formula(text: str) -> bool:
    """Return whether it may pass for a formula. Spreadsheets can drop whatever is invisible before one."""
    visible = (each for each in text if unicodedata.category(each)[0] not in "CZM")
    return text[:1] in ("\t", "\r") or next(visible, "") in _FORMULA_STARTS


def is_too_long_for_cell(value: object) -> bool:
    """Return whether the value is too long for a cell, and so would be cut short."""
    return isinstance(text := _flatten(value), str) and not _fits(text)


def _flatten(value: object) -> object:
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False) if value else None
    return value


def _fits(text: str) -> bool:
    """Return whether the text fits in a cell.

    This leaves room for a CSV's apostrophe, and for a workbook's escapes of seven characters each.
    """
    return len(text) < MAX_CELL // 7 or len(_escape(text).encode("utf-16-le")) // 2 < MAX_CELL


def _truncate(text: str) -> str:
    if _fits(text):
        return text
    fits, too_long = 0, MAX_CELL
    while too_long - fits > 1:
        middle = (fits + too_long) // 2
        fits, too_long = (middle, too_long) if _fits(text[:middle] + _CUT) else (fits, middle)
    return text[:fits] + _CUT


def _escape(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def write_xlsx(file: IO[bytes], title: str, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Write the rows as a workbook, going on to a new sheet when one is full.

    Text is stored as text, so `007` and `=1+1` read as typed.
    """
    # Imported here, since it takes a fifth of a second and most exports are not workbooks.
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    def cell(value: Any) -> object:
        if not isinstance(value := _flatten(value), str):
            return value
        text = _escape(_truncate(value))
        if not text or (text[0].isalpha() and text.upper() not in ("TRUE", "FALSE")):
            return text
        guarded = WriteOnlyCell(sheet, text)
        # The prefix is not shown, and keeps the cell as text when someone edits it.
        guarded.data_type, guarded.quotePrefix = "s", True
        return guarded

    book, rest = Workbook(write_only=True), iter(rows)
    for number in count(1):
        if not (first := list(islice(rest, 1))) and number > 1:
            break
        sheet = book.create_sheet(title if number == 1 else f"{title} {number}")
        sheet.freeze_panes = "A2"
        names = [WriteOnlyCell(sheet, name) for name in header]
        for column, (name, heading) in enumerate(zip(header, names, strict=True), 1):
            sheet.column_dimensions[get_column_letter(column)].width = _WIDTHS.get(name, len(name) + 6)
            heading.font = Font(name="Calibri", size=11, bold=True)
        sheet.append(names)
        used = 1
        for row in chain(first, islice(rest, MAX_ROWS - 2)):
            sheet.append([cell(value) for value in row])
            used += 1
        sheet.auto_filter.ref = f"A1:{get_column_letter(len(header))}{used}"
    book.save(file)
