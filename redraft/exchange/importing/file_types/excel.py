"""Reads a sheet of an Excel workbook as the text that its cells show. openpyxl parses through defusedxml."""

import datetime
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import openpyxl
from openpyxl.utils import coordinate_to_tuple, range_boundaries

from redraft.exchange.errors import Unreadable, reject_zip_bomb
from redraft.exchange.importing.file_types.tables import CellGrid, Cells
from redraft.exchange.importing.mapping import Mapping
from redraft.records.wording import format_count

_DAMAGED = "is damaged, or is not an Excel workbook. Open it and save it again as .xlsx"
_MAX_ROWS = 1_048_576
_LITERAL = re.compile(
    r'\[\$([^\]-]*)[^\]]*\]|"([^"]*)"|\\(.)|([$£€¥₹ ])|[_*].|\[[^\]]*\]|(?P<digits>[#0?][#0?,.]*)'
)
_CURRENCY = re.compile(r"[$£€¥₹]")
_MERGED = re.compile(rb"<(?:\w+:)?mergeCell\s[^<>]*?\bref\s*=\s*[\"']([A-Z]+\d+:[A-Z]+\d+)")
_UNCALCULATED = re.compile(
    rb'<c r="([A-Z]+\d+)"(?![^<>]*t="str")[^<>]*><f\b[^<>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)
_LONGEST_CELL = 1 << 16

# It warns of styles and validations that it would lose on saving, and nothing is saved.
warnings.filterwarnings("ignore", module="openpyxl")


@contextmanager
def open_workbook(file: BinaryIO, mapping: Mapping) -> Iterator[tuple[CellGrid, str, list[str]]]:
    """Yield one sheet as a table, with its name and the names of all visible sheets.

    The sheet is the chosen one, or else the one whose header is clearest.
    """
    with errors_as_unreadable():
        with zipfile.ZipFile(file) as archive:
            reject_zip_bomb(archive)
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    try:
        sheets = {each.title: each for each in book.worksheets}
        visible = [name for name, each in sheets.items() if each.sheet_state == "visible"]
        if mapping.sheet and mapping.sheet not in sheets:
            raise Unreadable(f'has no sheet "{mapping.sheet}". Choose one of {", ".join(visible)}')
        tables = {name: _read_sheet(sheets[name], mapping) for name in visible if not mapping.sheet}
        if not (tables or mapping.sheet):
            raise Unreadable(_DAMAGED)
        name = mapping.sheet or max(tables, key=lambda name: (tables[name].known, not tables[name].empty))
        yield tables.get(name) or _read_sheet(sheets[name], mapping), name, visible
    finally:
        book.close()


@contextmanager
def errors_as_unreadable() -> Iterator[None]:
    try:
        yield
    except Unreadable:
        raise
    except Exception as error:  # openpyxl has no error of its own, and lets any of its parsers' through.
        raise Unreadable(_DAMAGED) from error


def _read_sheet(sheet: Any, mapping: Mapping) -> CellGrid:
    notes: list[str] = []
    table = CellGrid(_read_cells(sheet, notes), mapping)
    table.notes += notes
    return table


def _read_cells(sheet: Any, notes: list[str]) -> Iterator[Cells]:
    """Yield each row's cells. One that is merged down several rows is in each of them."""
    sheet.reset_dimensions()  # Other programs often state them wrongly.
    with errors_as_unreadable():
        merged, uncalculated = _scan(sheet)
        if uncalculated:
            first = min(uncalculated, key=coordinate_to_tuple)
            notes.append(
                f"{format_count(len(uncalculated), 'formula')}, first in {first}, had no saved value and "
                "read as empty. To mend that, open the file in Excel and save it again."
            )
        carried: dict[int, tuple[int, str]] = {}
        for number, cells in enumerate(sheet.iter_rows(), 1):
            if number > _MAX_ROWS:
                raise Unreadable(_DAMAGED)
            texts = ["" if cell.value is None else _as_shown(cell) for cell in cells]
            carried = {at: each for at, each in carried.items() if each[0] >= number}
            for at, (_, text) in carried.items() if any(texts) else ():
                texts += [""] * (at + 1 - len(texts))
                texts[at] = text
            carried |= {at: (last, texts[at]) for at, last in merged.get(number, ()) if at < len(texts)}
            yield texts


def _scan(sheet: Any) -> tuple[dict[int, list[tuple[int, int]]], set[str]]:
    """Return what openpyxl does not tell while it streams: the merged cells, and formulas with no value.

    A merged cell is listed under its first row, with its column from 0 and its last row.
    """
    ranges, uncalculated, tail = set[bytes](), set[bytes](), b""
    with sheet._get_source() as markup:
        while chunk := markup.read(1 << 22):
            ranges.update(_MERGED.findall(tail := tail[-_LONGEST_CELL:] + chunk))
            uncalculated.update(_UNCALCULATED.findall(tail))
    merged = defaultdict(list)
    for left, top, _, bottom in (range_boundaries(each.decode()) for each in ranges):
        if left and top and bottom and bottom > top:
            merged[top].append((left - 1, bottom))
    return merged, {each.decode() for each in uncalculated}


def _as_shown(cell: Any) -> str:
    """Return a cell's text. An amount of money keeps its sign, its commas and its pence."""
    text, style = cell_text(cell), cell.number_format or ""
    if type(cell.value) not in (int, float) or not _CURRENCY.search(re.sub(r"\[\$-\w+\]", "", style)):
        return text
    places = len(found[1]) if (found := re.search(r"\.(0+)", style)) else 0
    return re.sub(
        r"(\d[\d,]*)\.?(\d*)",
        lambda each: f"{each[1]}.{each[2].ljust(places, '0')}".removesuffix("."),
        add_units(text, cell.value, style),
        count=1,
    )


def cell_text(cell: Any) -> str:
    """Return a cell's value as text, with no rounding."""
    value = cell.value
    if isinstance(value, str):
        # Excel escapes control characters so. A vertical tab is a line break that was pasted from Word.
        decoded = re.sub(r"_x00([01][\dA-F])_", lambda found: chr(int(found[1], 16)), value)
        return re.sub(r"\r\n?|\v", "\n", decoded)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, int | float):
        style = cell.number_format or ""
        if style.endswith("%"):
            return f"{value * 100:.12g}%"
        if value == int(value):  # An id such as 007 is the number 7 in the format 000.
            return str(int(value)).zfill(len(style) if set(style) == {"0"} else 0)
        return f"{value:.15g}"
    return str(value)


def add_units(number: str, value: float, style: str) -> str:
    """Return the number with the currency or unit that its format shows. It is never rounded."""
    parts = [""]
    for each in _LITERAL.finditer(style.partition(";")[0].replace("General", "0")):
        if digits := each["digits"]:
            # Shown in thousands, or in groups, as a phone number is.
            if digits.endswith(",") or len(parts) > 1:
                return number
            number = f"{value:,.15g}" if "," in digits and not number.endswith("%") else number
            parts.append("")
        else:
            parts[-1] += "".join(filter(None, each.groups()))
    before, after = (*parts, "")[:2]
    return f"{'-' * (value < 0)}{before}{number.removeprefix('-')}{after}".strip()
