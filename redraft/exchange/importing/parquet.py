"""Reads the rows of a Parquet file, a few at a time."""

import datetime
import math
from collections.abc import Iterator
from typing import Any, BinaryIO

import pyarrow
import pyarrow.parquet

from redraft.exchange.errors import MAX_BYTES, UNPACKS_TOO_LARGE, Unreadable
from redraft.exchange.rows import Row, make_row

_AT_ONCE = 64
_MOST_VALUES = 50_000_000
"""Repeated values pack to almost nothing, so a file's size does not bound their number."""


def read_parquet(file: BinaryIO) -> Iterator[Row]:
    try:
        table = pyarrow.parquet.ParquetFile(file)
        groups = [table.metadata.row_group(at) for at in range(table.num_row_groups)]
        values = sum(each.column(at).num_values for each in groups for at in range(each.num_columns))
        if sum(each.total_byte_size for each in groups) > MAX_BYTES or values > _MOST_VALUES:
            raise Unreadable(UNPACKS_TOO_LARGE)
        number = 0
        for rows in table.iter_batches(_AT_ONCE, use_threads=False):
            for number, row in enumerate(rows.to_pylist(maps_as_pydicts="lossy"), number + 1):  # noqa: B020
                yield make_row(number, _as_json(row))
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError):
        raise Unreadable("is damaged, or is not a Parquet file. Export it again") from None


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _as_json(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_as_json, value))
    if isinstance(value, float) and math.isnan(value):  # How pandas writes a missing number.
        return None
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    if isinstance(value, datetime.date):
        return value.isoformat()
    return value if value is None or isinstance(value, str | int | float) else str(value)
