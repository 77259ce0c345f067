"""Detects each row's shape, and gathers the rows into runs."""

from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache
from typing import Any

from redraft.exchange.importing.column_layout import Layout, decode_json_cell, flatten_row, layout_of
from redraft.exchange.importing.column_names import PER_ROUND
from redraft.exchange.importing.joining import JoinedRun, join_partial_runs
from redraft.exchange.importing.langfuse import LangfuseTraces, langfuse_kind
from redraft.exchange.importing.mapping import Mapping, slug
from redraft.exchange.importing.partial_runs import PartialRun, parse_partial_run
from redraft.exchange.importing.run_format_rows import normalise_keys, normalise_run
from redraft.exchange.importing.value_parsing import ValueParser
from redraft.exchange.rows import Data, Row, RowError

_THREAD_COLUMNS = ("conversation_id", "thread_id", "session_id", "chat_id")
_MOST_COLUMNS = 2000
_MIN_INTERNED_LENGTH = 2000


class RunAssembler:
    """A collector that takes rows of any known shape, and assembles runs from them."""

    def __init__(self, mapping: Mapping) -> None:
        self._mapping = mapping
        self._layouts: dict[Hashable, Layout] = {}
        self._open: dict[Hashable, list[PartialRun]] = {}
        self._threads: dict[str | None, list[Row]] = {}
        self._last: tuple[Hashable, int] = (None, -1)
        self._first_copy = lru_cache(maxsize=256)(str)
        self.meanings = ValueParser(mapping)
        self.langfuse = LangfuseTraces(mapping, self.meanings)
        self.columns: dict[str, None] = {}
        """Every column and dotted path that was seen, in order."""
        self.used: dict[str, dict[str, None]] = {}
        self.unclear: dict[str, list[str]] = {}
        self.kept_aside: dict[str, None] = {}
        self.is_langfuse = False

    def take(self, row: Row, tabular: bool) -> JoinedRun | None:
        """Add a row, and return its run or its faults if either is known yet.

        Other runs come from `remaining_runs`.
        """
        if not isinstance(row.data, dict):
            return JoinedRun([row], faults=[(row, row.fault or RowError("is not a row"))])
        data = row.data if tabular else normalise_keys(row.data)
        try:
            if isinstance(data.get("rounds"), list) and not self._mapping.columns.keys() & set(PER_ROUND):
                if row.fault:
                    raise row.fault
                return JoinedRun([row], normalise_run(self._apply_mapping(data), self.meanings))
            if not tabular and isinstance(data.get("rounds"), dict) and not self._mapping.columns:
                raise RowError("rounds: should be a list, in square brackets")
            if kind := langfuse_kind(data):
                self.is_langfuse = True
                self.langfuse.add(row, kind)
            elif {"role", "content"} <= set(map(slug, data)) and "draft" not in self._mapping.columns:
                thread = next(
                    (str(data[key]) for key in data if slug(key) in _THREAD_COLUMNS and data[key]), None
                )
                self._threads.setdefault(thread, []).append(row)
            else:
                return self._take_partial_run(row, tabular)
        except RowError as error:
            return JoinedRun([row], faults=[(row, error)])
        return None

    def _apply_mapping(self, data: Data) -> Data:
        """Return a row in the run format, with its id, task or sources taken from mapped columns."""
        if not self._mapping.columns:
            return data
        flat = flatten_row(data, self._mapping)
        layout = self._layout(flat, [])
        sources = {"sources": [flat[column] for column in layout.sources]} if layout.sources else {}
        return data | {name: flat[column] for name, column in layout.single.items()} | sources

    def _layout(self, flat: Data, plain: list[str]) -> Layout:
        key = tuple(flat), tuple(plain)
        if key not in self._layouts:
            if len(self._layouts) > 500:
                self._layouts.clear()
            if len(self.columns) < _MOST_COLUMNS:
                self.columns |= dict.fromkeys(flat)
            layout = self._layouts[key] = layout_of(key[0], plain, self._mapping)
            self.unclear |= layout.unclear
            for name, columns in layout.used().items():
                self.used.setdefault(name, {}).update(dict.fromkeys(columns))
        return self._layouts[key]

    def _parse_row(self, row: Row, tabular: bool) -> PartialRun:
        flat = flatten_row(row.data, self._mapping)
        # An object is not text, so its column is not mapped by name alone.
        plain = [key for key, value in row.data.items() if not isinstance(value, dict) or key == "draft"]
        piece = parse_partial_run(row, flat, self._layout(flat, plain), self.meanings, tabular)
        piece.fault = row.fault or piece.fault
        self.kept_aside |= dict.fromkeys(piece.kept_aside)
        return piece

    def _take_partial_run(self, row: Row, tabular: bool) -> JoinedRun | None:
        if tabular and isinstance(rounds := decode_json_cell(row.data.get("rounds")), list):
            return self.take(row._replace(data=row.data | {"rounds": rounds}), tabular=False)
        piece = self._parse_row(
            row if row.fault else row._replace(data=self._intern_texts(row.data)), tabular
        )
        key: Hashable = (repr(piece.run.get("batch")), piece.run["id"])
        if piece.run["id"] is None:
            if piece.number is None or (piece.fault and "id" in self.used):
                return join_partial_runs([piece])
            # With no ids, a run goes on for as long as its round numbers rise.
            key = self._last[0] if piece.number > self._last[1] >= 0 else row.number
            self._last = key, piece.number
        self._open.setdefault(key, []).append(piece)
        # Reported at once, so that a large file is refused early. Its run is rejected at the end.
        return JoinedRun([], faults=[(row, piece.fault)]) if piece.fault else None

    def _intern_texts(self, value: Any) -> Any:
        """Return the value with one copy of each long text, since many waiting rows may have one source."""
        if isinstance(value, str):
            return self._first_copy(value) if len(value) > _MIN_INTERNED_LENGTH else value
        if isinstance(value, dict):
            return {key: self._intern_texts(each) for key, each in value.items()}
        return list(map(self._intern_texts, value)) if isinstance(value, list) else value

    def remaining_runs(self) -> Iterator[JoinedRun]:
        """Yield the runs that could only be assembled once every row was read."""
        for key in list(self._open):
            yield join_partial_runs(self._open.pop(key))
        for thread, rows in self._threads.items():
            yield self._join_conversation(thread, rows)
        yield from self.langfuse.runs()
        if self.is_langfuse:
            self.columns |= dict.fromkeys(sorted(self.langfuse.names))
            self.used |= {name: dict.fromkeys(each) for name, each in self.langfuse.used.items()}

    def _join_conversation(self, thread: str | None, rows: list[Row]) -> JoinedRun:
        """Return the run for one thread, in a file that has a row for each message."""
        messages = [{slug(key): value for key, value in row.data.items()} for row in rows]
        if faults := [(row, row.fault) for row in rows if row.fault]:
            return JoinedRun(rows, faults=faults)
        whole = join_partial_runs(
            [self._parse_row(Row(rows[0].number, {"id": thread, "messages": messages}), False)]
        )
        return whole._replace(rows=rows, faults=[(rows[0], fault) for _, fault in whole.faults], origins=())

    def take_scores(self, rows: Iterable[Row]) -> Row | None:
        """Add the rows as Langfuse's scores. Stop at the first that is not one, and return it."""
        for row in rows:
            if row.fault or langfuse_kind(row.data) != "score":
                return row
            self.langfuse.add(row, "score", own=False)
        return None
