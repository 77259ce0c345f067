"""Reads rows from JSON Lines or JSON, one value at a time."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from typing import Any, TextIO

from pydantic_core import from_json

from redraft.exchange.errors import MAX_BYTES, Unreadable
from redraft.exchange.rows import MAX_DEPTH, Row, RowError, make_row

_WRAPPERS = ("data", "runs", "rows", "items", "records", "results", "traces")
_TOO_DEEP = f"is nested more than {MAX_DEPTH} levels deep. Flatten it"
_TOO_LONG = f"has a row of more than the limit of {MAX_BYTES >> 20} MB. Split it"
_DIGITS = "holds a number with too many digits. Put it in quotation marks"
_PADDING = " \t\r\n\ufeff\x1a"
_BETWEEN = re.compile(f"(?:[{_PADDING},]+|(?:```|//).*\n?)*")


def read_json_rows(text: TextIO, sample: str, named_json: bool) -> Iterator[Row]:
    first, _, rest = sample.strip(_PADDING).replace("\r", "\n").partition("\n")
    several = rest and not isinstance(_parse_line(first), RowError)
    spread_out = first.startswith("[") or first.strip() == "{" or rest.lstrip().startswith('"')
    if several or not (named_json or spread_out):
        return _read_lines(text)
    return (make_row(number, value) for number, value in enumerate(_read_values(text), 1))


def _read_lines(text: TextIO) -> Iterator[Row]:
    for number, line in enumerate(iter(lambda: text.readline(MAX_BYTES), ""), 1):
        if len(line) == MAX_BYTES:
            raise Unreadable(_TOO_LONG)
        # A code fence comes along when rows are copied from a chat.
        if (line := line.strip(_PADDING)) and not line.startswith(("```", "//")):
            value = _parse_line(line)
            yield Row(number, line, value) if isinstance(value, RowError) else make_row(number, value)


def _parse_line(line: str) -> Any:
    """Return the line's JSON value, or a `RowError` that says why it has none."""
    with suppress(TypeError, ValueError):  # The standard parser is slower, and says better what is wrong.
        return from_json(line)
    try:
        return json.loads(line)
    except RecursionError:
        return RowError(_TOO_DEEP)
    except json.JSONDecodeError as error:
        reason = error.msg.removesuffix(" at")
        return RowError(f"is not valid JSON ({reason} at column {error.colno}). Write one JSON object a line")
    except ValueError:
        return RowError(_DIGITS)


def _read_values(text: TextIO) -> Iterator[Any]:
    """Yield the items of a list, or objects one after another, holding only one at a time."""
    decode = json.JSONDecoder().raw_decode
    buffer, at, line, in_list = "", 0, 1, False

    def read_more() -> bool:
        nonlocal buffer, at, line
        if len(buffer) - at > MAX_BYTES:
            raise Unreadable(_TOO_LONG)
        if chunk := text.read(max(1 << 20, len(buffer) - at)):
            buffer, at, line = buffer[at:] + chunk, 0, line + buffer.count("\n", 0, at)
        return bool(chunk)

    numbers = count(1)
    while True:
        gap = _BETWEEN.match(buffer, at)
        at = gap.end() if gap else at
        if at == len(buffer):
            if read_more():
                continue
            if in_list:
                raise Unreadable("ends before its list is closed, so it may be cut short. Export it again")
            return
        if buffer[at] == ("]" if in_list else "["):
            at, in_list = at + 1, not in_list
            continue
        try:
            value, at = decode(buffer, at)
        except json.JSONDecodeError as error:
            cut = error.msg.startswith("Unterminated") or len(buffer) - error.pos < 16
            if cut and read_more():
                continue
            where = f"{error.msg.removesuffix(' at')} at line {line + error.lineno - 1}"
            raise Unreadable(
                f"is not valid JSON in row {next(numbers)} ({where}). Correct it there"
            ) from None
        except (RecursionError, ValueError) as error:
            fault = _DIGITS if isinstance(error, ValueError) else _TOO_DEEP
            raise Unreadable(f"cannot be read: row {next(numbers)} {fault}") from None
        next(numbers)
        yield from [value] if in_list else _unwrap_rows(value)


def _unwrap_rows(value: Any) -> list[Any]:
    """Return the rows that an API's answer holds under a name such as `data`, or else the value alone."""
    if isinstance(value, dict) and not value.keys() & {"rounds", "draft", "task", "messages"}:
        for name in _WRAPPERS:
            rows = value.get(name)
            if isinstance(rows, list) and all(isinstance(row, dict) for row in rows):
                return rows
    return [value]
