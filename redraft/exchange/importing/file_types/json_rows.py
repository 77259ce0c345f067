"""Reads rows from JSON Lines or JSON, one value at a time."""

import json
import re
from collections.abc import Iterator, Sequence, Set
from io import TextIOWrapper
from typing import Any, TextIO

from pydantic_core import from_json

from redraft.exchange.errors import MAX_BYTES, Unreadable
from redraft.exchange.importing.other_tools import FORMATS
from redraft.exchange.rows import MAX_DEPTH, Row, RowError, make_row

_WRAPPERS = ("data", "runs", "rows", "items", "records", "results", "traces")
_LISTS = [path for each in FORMATS for path in each.lists]
_STREAMED = {key: each.streamed for each in FORMATS if each.streamed for key in each.streamed[0]}
_FIRST_KEY = re.compile(r'\{\s*"(\w+)"\s*:\s*\[')
_TOO_DEEP = f"is nested more than {MAX_DEPTH} levels deep. Flatten it"
_TOO_LONG = f"has a row of more than the limit of {MAX_BYTES >> 20} MB. Split it"
_LOOKAHEAD = 5000
"""Characters kept in hand, so that no number or first key is cut by the end of a chunk."""
_DIGITS = "holds a number with too many digits. Put it in quotation marks"
_PADDING = " \t\r\n\ufeff\x1a"
_BETWEEN = re.compile(f"(?:[{_PADDING},]+|(?:```|//).*\n?)*")


def read_json_rows(
    text: TextIOWrapper, sample: str, named_json: bool, path: str | None = None
) -> Iterator[Row]:
    """Yield the rows. `path` names the list that holds them, in each of the file's objects."""
    if path:
        return (make_row(number, value) for number, value in enumerate(_read_list(text, path), 1))
    first, _, rest = sample.strip(_PADDING).replace("\r", "\n").partition("\n")
    several = rest and not isinstance(_parse_line(first), RowError)
    spread_out = first.startswith("[") or first.strip() == "{" or rest.lstrip().startswith('"')
    if several or not (named_json or spread_out):
        return _read_lines(text)
    return (make_row(number, value) for number, value in enumerate(_read_values(text), 1))


def _read_lines(text: TextIOWrapper) -> Iterator[Row]:
    # The parser wants UTF-8 itself, so the lines are only split here. Latin-1 leaves each byte as it is.
    if is_raw := text.encoding in ("utf-8", "utf-8-sig"):
        text.reconfigure(encoding="latin-1")
    for number, line in enumerate(iter(lambda: text.readline(MAX_BYTES), ""), 1):
        if len(line) == MAX_BYTES:
            raise Unreadable(_TOO_LONG)
        content = line.encode("latin-1") if is_raw else line
        try:
            value = from_json(content)
        except (TypeError, ValueError):
            decoded = content.decode(errors="surrogateescape") if isinstance(content, bytes) else content
            yield from _read_odd_line(number, decoded)
        else:
            yield make_row(number, value, is_text_valid=True)


def _read_odd_line(number: int, line: str) -> Iterator[Row]:
    """Yield the row, if any, in a line that the quick parser refused. The standard one says better why."""
    # A code fence comes along when rows are copied from a chat.
    if (line := line.strip(_PADDING)) and not line.startswith(("```", "//")):
        value = _parse_line(line)
        yield Row(number, line, value) if isinstance(value, RowError) else make_row(number, value)


def _parse_line(line: str) -> Any:
    """Return the line's JSON value, or a `RowError` that says why it has none."""
    try:
        return json.loads(line)
    except RecursionError:
        return RowError(_TOO_DEEP)
    except json.JSONDecodeError as error:
        reason = error.msg.removesuffix(" at")
        return RowError(f"is not valid JSON ({reason} at column {error.colno}). Write one JSON object a line")
    except ValueError:
        return RowError(_DIGITS)


class _Stream:
    """JSON text, read a value at a time. Commas, comments and code fences between values are passed over."""

    def __init__(self, text: TextIO) -> None:
        self._text, self._decode = text, json.JSONDecoder().raw_decode
        self._buffer, self._at, self._line = "", 0, 1
        self.row = 1

    def _read_more(self) -> bool:
        buffer, at = self._buffer, self._at
        if len(buffer) - at > MAX_BYTES:
            raise Unreadable(_TOO_LONG)
        if chunk := self._text.read(max(1 << 20, len(buffer) - at)):
            self._buffer, self._at, self._line = (
                buffer[at:] + chunk,
                0,
                self._line + buffer.count("\n", 0, at),
            )
        return bool(chunk)

    def peek(self) -> str:
        """Return the first character of the next value, or "" at the end."""
        while True:
            gap = _BETWEEN.match(self._buffer, self._at)
            self._at = gap.end() if gap else self._at
            if len(self._buffer) - self._at > _LOOKAHEAD or not self._read_more():
                return self._buffer[self._at : self._at + 1]

    def skip(self, mark: str) -> bool:
        """Pass the mark if it comes next, and return whether it did."""
        if not (found := self.peek()) and mark in "]}":
            raise Unreadable("ends before its list is closed, so it may be cut short. Export it again")
        self._at += found == mark
        return found == mark

    def first_key(self) -> str | None:
        """Return the first key of the object that comes next, if that key holds a list."""
        return found[1] if (found := _FIRST_KEY.match(self._buffer, self._at)) else None

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, self._at = self._decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                cut = error.msg.startswith("Unterminated") or len(self._buffer) - error.pos < 16
                if cut and self._read_more():
                    continue
                where = f"{error.msg.removesuffix(' at')} at line {self._line + error.lineno - 1}"
                raise Unreadable(f"is not valid JSON in row {self.row} ({where}). Correct it there") from None
            except (RecursionError, ValueError) as error:
                fault = _DIGITS if isinstance(error, ValueError) else _TOO_DEEP
                raise Unreadable(f"cannot be read: row {self.row} {fault}") from None
            return value

    def split(self, path: Sequence[Set[str]], in_list: bool = False) -> Iterator[tuple[Any, Any]]:
        """Yield each item at the end of the path: alone, and inside what stands before it in the file."""
        if not in_list and self.skip("["):
            while not self.skip("]"):
                yield from ((item, [whole]) for item, whole in self.split(path, in_list=True))
        elif not path:
            yield (item := self.value()), item
            self.row += 1
        elif self.skip("{"):
            before: dict[str, Any] = {}
            while not self.skip("}"):
                if not (isinstance(key := self.value(), str) and self.skip(":")):
                    raise Unreadable(f"is not valid JSON in row {self.row} (Expecting a name and a colon)")
                if key in path[0]:
                    yield from ((item, before | {key: whole}) for item, whole in self.split(path[1:]))
                else:
                    before[key] = self.value()
        else:
            self.value()


def _read_list(text: TextIO, path: str) -> Iterator[Any]:
    stream, steps = _Stream(text), [{each} for each in path.split(".", MAX_DEPTH)]
    while stream.peek():
        yield from (item for item, _ in stream.split(steps))
    if stream.row == 1:
        raise Unreadable(f'has no rows at "{path}". Give the dotted path to a list, such as results.items')


def _read_values(text: TextIO) -> Iterator[Any]:
    """Yield the items of a list, or objects one after another, holding only one at a time."""
    stream, in_list = _Stream(text), False
    while in_list or stream.peek():
        if stream.skip("]" if in_list else "["):
            in_list = not in_list
        elif path := _STREAMED.get(stream.first_key() or ""):
            yield from (whole for _, whole in stream.split(path))
        else:
            yield from [stream.value()] if in_list else _unwrap_rows(stream.value())
            stream.row += 1


def _unwrap_rows(value: Any) -> list[Any]:
    """Return the rows that an object holds under a name such as `data`, or else the value alone."""
    if not isinstance(value, dict) or value.keys() & {"rounds", "draft", "task", "messages"}:
        return [value]
    if of_a_tool := [row for path in _LISTS for row in _find_rows(value, path) or ()]:
        return of_a_tool
    return next((rows for name in _WRAPPERS if (rows := _find_rows(value, name)) is not None), [value])


def _find_rows(value: Any, path: str) -> list[Any] | None:
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, list) and all(isinstance(row, dict) for row in value) else None
