"""Gathers runs from rows that no tool's format claims: the run format, columns, or single messages."""

from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import Any

from redraft.exchange.importing.chats_and_traces.messages import is_messages
from redraft.exchange.importing.columns.column_layout import ColumnLayout, decode_cell, flatten_row, layout_of
from redraft.exchange.importing.columns.column_names import GUESSED, PER_ROUND
from redraft.exchange.importing.columns.joining import JoinedRun, join_partial_runs
from redraft.exchange.importing.columns.partial_runs import PartialRun, parse_partial_run
from redraft.exchange.importing.columns.run_format_rows import normalise_keys, normalise_run
from redraft.exchange.importing.mapping import slug
from redraft.exchange.importing.reader_state import Reading
from redraft.exchange.rows import Data, Row, RowError
from redraft.records import content_id

_THREAD_COLUMNS = ("conversation_id", "thread_id", "session_id", "chat_id")
_MIN_INTERNED_LENGTH = 2000


class ColumnRows:
    """A collector that takes rows, and assembles runs from their columns."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self._mapping = reading, reading.mapping
        self._layouts: dict[Hashable, ColumnLayout] = {}
        self._open: dict[Hashable, list[PartialRun]] = {}
        self._threads: dict[str | None, list[Row]] = {}
        self._last: tuple[Hashable, int] = (None, -1)
        self._openings: dict[str, str] = {}
        self._first_copy = lru_cache(maxsize=256)(str)

    def take(self, row: Row, tabular: bool) -> JoinedRun | None:
        """Add a row, and return its run or its faults if either is known yet. Others come from `finish`."""
        data = row.data if tabular else normalise_keys(row.data)
        if isinstance(data.get("rounds"), list) and not self._mapping.columns.keys() & set(PER_ROUND):
            if row.fault:
                raise row.fault
            return JoinedRun([row], normalise_run(self._apply_mapping(data), self._reading.meanings))
        if not tabular and isinstance(data.get("rounds"), dict) and not self._mapping.columns:
            raise RowError("rounds: should be a list, in square brackets")
        if self._is_message(data):
            named = (str(data[key]) for key in data if slug(key) in _THREAD_COLUMNS and data[key])
            self._threads.setdefault(next(named, None), []).append(row)
            return None
        return self._take_partial_run(row, tabular)

    def _is_message(self, data: Data) -> bool:
        keys = set(map(slug, data))
        is_said = {"role", "content"} <= keys or {"role", "parts"} <= keys or keys == {"from", "value"}
        is_item = self._threads and "type" in data and (is_messages(data) or data["type"] == "reasoning")
        return bool(is_said or is_item) and "draft" not in self._mapping.columns

    def _apply_mapping(self, data: Data) -> Data:
        """Return a row in the run format, with its id, task or sources taken from mapped columns."""
        if not self._mapping.columns:
            return data
        flat = flatten_row(data, self._mapping)
        layout = self._layout(flat, [])
        sources = {"sources": [flat[column] for column in layout.sources]} if layout.sources else {}
        return data | {name: flat[column] for name, column in layout.single.items()} | sources

    def _layout(self, flat: Data, plain: list[str]) -> ColumnLayout:
        key = tuple(flat), tuple(plain)
        if key not in self._layouts:
            if len(self._layouts) > 500:
                self._layouts.clear()
            self._reading.see(flat)
            layout = self._layouts[key] = layout_of(key[0], plain, self._mapping)
            self._reading.unclear |= layout.unclear
            for name, columns in layout.used().items():
                if name not in GUESSED or name in self._mapping.columns:
                    self._reading.use(name, *columns)
        return self._layouts[key]

    def _parse_row(self, row: Row, tabular: bool) -> PartialRun:
        flat = flatten_row(row.data, self._mapping)
        # An object is not text, so its column is not mapped by name alone, unless it is a model's message.
        plain = [
            key
            for key, value in row.data.items()
            if not isinstance(value, dict) or key == "draft" or is_messages(value)
        ]
        piece = parse_partial_run(row, flat, self._layout(flat, plain), self._reading, tabular)
        piece.fault = row.fault or piece.fault
        if row.number == 1 and not (piece.rounds or tabular):
            self._reading.lists = [path for path, value in flat.items() if _could_be_rows(path, value)]
        return piece

    def _take_partial_run(self, row: Row, tabular: bool) -> JoinedRun | None:
        if tabular and isinstance(rounds := decode_cell(row.data.get("rounds")), list):
            return self.take(row._replace(data=row.data | {"rounds": rounds}), tabular=False)
        piece = self._parse_row(
            row if row.fault else row._replace(data=self._intern_texts(row.data)), tabular
        )
        key: Hashable = (repr(piece.run.get("batch")), piece.run["id"])
        if piece.run["id"] is None:
            if piece.number is None and piece.is_one_rating and not piece.fault:
                key = content_id(
                    key, piece.run["task"], piece.run["sources"], piece.run.get("context"), _drafts(piece)
                )
            elif piece.number is None or (piece.fault and "id" in self._reading.used):
                return self._join([self._with_distinct_id(piece)])
            else:
                # With no ids, a run goes on for as long as its round numbers rise.
                key = self._last[0] if piece.number > self._last[1] >= 0 else row.number
                self._last = key, piece.number
        self._open.setdefault(key, []).append(piece)
        # Reported at once, so that a large file is refused early. Its run is rejected at the end.
        return JoinedRun([], faults=[(row, piece.fault)]) if piece.fault else None

    def _with_distinct_id(self, piece: PartialRun) -> PartialRun:
        """Give a transcript an id of its own if another opens alike, since a default id is of the opening."""
        if piece.is_transcript and not piece.fault:
            told = [piece.run["task"], piece.run["sources"]]
            opening = content_id(told, _drafts(piece)[:1])
            whole = content_id(
                told,
                piece.run.get("context"),
                _drafts(piece),
                [each.get("critique") for each in piece.rounds],
            )
            if self._openings.setdefault(opening, whole) != whole and len(piece.rounds) > 1:
                piece.run["id"] = whole
        return piece

    def _join(self, pieces: list[PartialRun]) -> JoinedRun:
        joined = join_partial_runs(pieces)
        self._reading.repeats += joined.repeats
        return joined

    def _intern_texts(self, value: Any) -> Any:
        """Return the value with one copy of each long text, since many waiting rows may have one source."""
        if isinstance(value, str):
            return self._first_copy(value) if len(value) > _MIN_INTERNED_LENGTH else value
        if isinstance(value, dict):
            return {key: self._intern_texts(each) for key, each in value.items()}
        return list(map(self._intern_texts, value)) if type(value) is list else value

    def finish(self) -> Iterator[JoinedRun]:
        """Yield the runs that could only be assembled once every row was read."""
        for key in list(self._open):
            yield self._join(self._open.pop(key))
        for thread, rows in self._threads.items():
            yield self._join_conversation(thread, rows)

    def _join_conversation(self, thread: str | None, rows: list[Row]) -> JoinedRun:
        """Return the run for one thread, in a file that has a row for each message."""
        messages = [{slug(key): value for key, value in row.data.items()} for row in rows]
        if faults := [(row, row.fault) for row in rows if row.fault]:
            return JoinedRun(rows, faults=faults)
        whole = self._join(
            [self._parse_row(Row(rows[0].number, {"id": thread, "messages": messages}), False)]
        )
        return whole._replace(rows=rows, faults=[(rows[0], fault) for _, fault in whole.faults], origins=())


def _drafts(piece: PartialRun) -> list[Any]:
    return [each.get("draft") for each in piece.rounds]


def _could_be_rows(path: str, value: Any) -> bool:
    is_objects = isinstance(value, list) and value and all(isinstance(each, dict) for each in value)
    return bool(is_objects) and not any(map(str.isdigit, path.split(".")))
