"""From a file's bytes to numbered rows of plain data."""

import codecs
import csv
import io
import json
import math
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any, BinaryIO, NamedTuple

from redraft.errors import RedraftError
from redraft.records.base import MAX_SOURCES

MAX_DEPTH = 64
_CUT_EMOJI = ": holds half of a surrogate pair, from a cut emoji. Remove or complete it"


class RowError(ValueError):
    """What is wrong with one row, and the remedy."""


class Row(NamedTuple):
    number: int
    data: dict[str, Any] | RowError


def read_rows(file: BinaryIO, name: str) -> Iterator[Row]:
    suffix = PurePath(name).suffix.lower()
    start = file.read(4)
    file.seek(0)
    wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = io.TextIOWrapper(file, encoding="utf-16" if wide else "utf-8-sig", newline="")
    try:
        if suffix == ".csv":
            yield from _csv_rows(text)
        elif suffix == ".json":
            yield from _json_rows(text.read())
        else:
            yield from _line_rows(text)
    except UnicodeError as error:
        raise RedraftError(f"{name} is not UTF-8 text. Save it as JSON Lines or CSV in UTF-8.") from error
    finally:
        text.detach()


def _line_rows(lines: io.TextIOBase) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield _checked(number, _parsed(line))


def _json_rows(text: str) -> Iterator[Row]:
    whole = _parsed(text)
    if isinstance(whole, RowError) and not text.lstrip().startswith("["):
        # JSON Lines are often saved as .json.
        yield from _line_rows(io.StringIO(text, newline=""))
        return
    for number, item in enumerate(whole if isinstance(whole, list) else [whole], 1):
        yield _checked(number, item)


def _csv_rows(lines: io.TextIOBase) -> Iterator[Row]:
    csv.field_size_limit(MAX_SOURCES + 1)
    reader = csv.DictReader(lines, strict=True)
    number = 1
    try:
        for number, cells in enumerate(reader, 2):
            if None in cells:
                yield Row(number, RowError("has more cells than the header. Quote cells that hold commas"))
            elif any(cells.values()):
                yield Row(number, {key.strip().lower(): cell for key, cell in cells.items() if cell})
    except csv.Error as error:
        yield Row(number + 1, RowError(f"is not valid CSV ({error}). Check its quotation marks and length"))


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        return RowError(f"is nested more than {MAX_DEPTH} levels deep. Flatten it")
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}" if error.lineno > 1 else f"column {error.colno}"
        return RowError(f"is not valid JSON ({error.msg} at {where}). Write one JSON object a line")
    except ValueError:
        return RowError("holds a number with too many digits. Put it in quotation marks")


def _checked(number: int, data: Any) -> Row:
    if isinstance(data, RowError):
        return Row(number, data)
    if not isinstance(data, dict):
        return Row(number, RowError('is not a JSON object. Write each run as {"rounds": [{"draft": ...}]}'))
    fault = _unstorable(data, 1)
    return Row(number, RowError(fault.lstrip(".")) if fault else data)


def _unstorable(container: dict[str, Any] | list[Any], depth: int) -> str | None:
    """The path to the first value that JSON or UTF-8 cannot carry, with the reason."""
    if depth > MAX_DEPTH:
        return f": is nested more than {MAX_DEPTH} levels deep. Flatten it"
    if isinstance(container, dict) and not _encodes("".join(container)):
        return _CUT_EMOJI
    # Only a container costs a call: this loop sees every value of every row.
    for key, item in container.items() if isinstance(container, dict) else enumerate(container):
        kind, fault = type(item), None
        if kind is str and not (item.isascii() or _encodes(item)):
            fault = _CUT_EMOJI
        elif kind is float and not math.isfinite(item):
            fault = ": is NaN or infinite. Leave a missing value out, or write null"
        elif kind is dict or kind is list:
            fault = _unstorable(item, depth + 1)
        if fault:
            return (f"[{key}]" if isinstance(key, int) else f".{key}") + fault
    return None


def _encodes(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True
