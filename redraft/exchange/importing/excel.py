"""Reads a sheet of an Excel workbook as the text that its cells show. openpyxl parses through defusedxml."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import openpyxl

from redraft.exchange.errors import Unreadable, reject_zip_bomb
from redraft.exchange.importing.mapping import Mapping
from redraft.exchange.importing.tables import CellGrid, Cells

_DAMAGED = "is damaged, or is not an Excel workbook. Open it and save it again as .xlsx"
_MAX_ROWS = 1_048_576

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
        tables = {name: CellGrid(_read_cells(sheets[name]), mapping) for name in visible if not mapping.sheet}
        if not (tables or mapping.sheet):
            raise Unreadable(_DAMAGED)
        name = mapping.sheet or max(tables, key=lambda name: (tables[name].known, not tables[name].empty))
        yield tables.get(name) or CellGrid(_read_cells(sheets[name]), mapping), name, visible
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


def _read_cells(sheet: Any) -> Iterator[Cells]:
    sheet.reset_dimensions()  # Other programs often state them wrongly.
    with errors_as_unreadable():
        for number, cells in enumerate(sheet.iter_rows(), 1):
            if number > _MAX_ROWS:
                raise Unreadable(_DAMAGED)
            yield ["" if cell.value is None else cell_text(cell) for cell in cells]


def cell_text(cell: Any) -> str:
    """Return a cell's value as text, with no rounding."""
    value = cell.value
    if isinstance(value, str):
        return re.sub(r"(_x000D_|\r)\n?", "\n", value)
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
