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


def read_parquet(file: BinaryIO) -> Iterator[Row]:
    try:
        table = pyarrow.parquet.ParquetFile(file)
        # Not the columns' own metadata: pyarrow ends the process where that is damaged.
        stated = sum(table.metadata.row_group(at).total_byte_size for at in range(table.num_row_groups))
        number = unpacked = 0
        if stated > MAX_BYTES:
            raise Unreadable(UNPACKS_TOO_LARGE)
        for rows in table.iter_batches(_AT_ONCE, use_threads=False):
            # Repeated values pack to almost nothing, so the stated size does not bound them.
            if (unpacked := unpacked + rows.nbytes) > MAX_BYTES:
                raise Unreadable(UNPACKS_TOO_LARGE)
            for row in rows.to_pylist(maps_as_pydicts="lossy"):
                yield make_row(number := number + 1, _as_json(row))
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
