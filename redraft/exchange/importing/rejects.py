"""Writes the rows that were left out as a file, to be corrected and imported again."""

import json
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from redraft.exchange.exporting.spreadsheet import csv_row, is_too_long_for_cell
from redraft.exchange.rows import REJECT_REASON_COLUMN, Row


class Rejects(NamedTuple):
    name: str
    content: bytes
    rows: int


def rejects_file(name: str, rejected: Sequence[tuple[Row, str]], columns: Sequence[str] | None) -> Rejects:
    """Return the rejected rows as a file, with the reason for each.

    A table, which has `columns`, gives CSV unless a cell is too long for a spreadsheet. Anything else gives
    JSON Lines.
    """
    stem = PurePath(name.removesuffix(".gz")).stem
    if columns is None or any(
        is_too_long_for_cell(cell) for row, _ in rejected for cell in row.data.values()
    ):
        return Rejects(f"{stem}.rejects.jsonl", b"".join(_json_lines(rejected)), len(rejected))
    names = [column for column in columns if column != REJECT_REASON_COLUMN]
    lines = [csv_row([REJECT_REASON_COLUMN, *names])]
    for row, reason in rejected:
        lines.append(csv_row([reason, *(row.data.get(each) or "" for each in names), *row.data.get("", ())]))
    return Rejects(
        f"{stem}.rejects.csv", "".join(lines).encode("utf-8-sig", "backslashreplace"), len(rejected)
    )


def _json_lines(rejected: Sequence[tuple[Row, str]]) -> Iterator[bytes]:
    for row, reason in rejected:
        if isinstance(row.data, dict):
            line = json.dumps({REJECT_REASON_COLUMN: reason} | row.data, ensure_ascii=False)
        else:
            line = row.data if isinstance(row.data, str) else json.dumps(row.data, ensure_ascii=False)
        # Half of a surrogate pair comes out as the JSON escape that it came in as.
        yield f"{line}\n".encode(errors="backslashreplace")
