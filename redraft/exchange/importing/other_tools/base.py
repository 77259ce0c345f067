"""Defines what a reader of one tool's format is: it recognises a row by its keys, and yields runs."""

from collections.abc import Iterable, Iterator, Set
from typing import Any, ClassVar

from redraft.exchange.importing.chats_and_traces.spans import Span
from redraft.exchange.importing.chats_and_traces.traces import Trace
from redraft.exchange.importing.columns.column_layout import decode_cell
from redraft.exchange.importing.columns.column_rows import ColumnRows
from redraft.exchange.importing.columns.joining import JoinedRun
from redraft.exchange.importing.columns.named_scores import NAMED, NamedScore, NamedScores
from redraft.exchange.importing.mapping import slug
from redraft.exchange.importing.reader_state import Reading
from redraft.exchange.importing.row_groups import Groups
from redraft.exchange.rows import Data, Row, RowError, UnstorableValue, require_storable


class Format:
    """A reader of one tool's files. One with a run in each row needs only `recognises` and `convert`."""

    title: ClassVar[str] = ""
    """What the file is, to follow "Read as"."""
    lists: ClassVar[tuple[str, ...]] = ()
    """The dotted paths to its rows, where its file is one JSON object."""
    streamed: ClassVar[tuple[Set[str], ...]] = ()
    """The keys that lead down to its items, in a file too large to hold. Each item comes as its own row."""
    members: ClassVar[str | None] = None
    """A pattern for the files that are its rows, where it is a zip."""
    companion: ClassVar[str | None] = None
    """What a second file may hold, as in "scores"."""
    fields: ClassVar[tuple[str, ...] | None] = ("score", "verdict")
    """The fields that a mapping may choose, or None for all."""
    follows_mapping: ClassVar[bool] = False
    """Whether it still reads the file once the draft has been mapped."""

    def __init__(self, reading: Reading, columns: ColumnRows) -> None:
        self.reading, self.columns = reading, columns

    @staticmethod
    def recognises(keys: Set[str]) -> bool:
        """Return whether a row with these keys, in snake case, is in this format."""
        raise NotImplementedError

    def convert(self, data: Data) -> Data | None:
        """Return a row, with its keys in snake case, in the run format. None leaves it out."""
        raise NotImplementedError

    def take(self, row: Row, tabular: bool) -> JoinedRun | None:
        """Add a row, and return its run if that is known yet."""
        require_whole(row)
        run = self.convert(snake_case(row.data))
        return JoinedRun([row], require_storable(run)) if run else None

    def take_companion(self, row: Row) -> bool:
        """Add a row of the second file, and return whether it is one."""
        return False

    def finish(self) -> Iterator[JoinedRun]:
        """Yield the runs that had to wait for the end of the file."""
        yield from ()

    def close(self) -> None:
        pass


class TraceFormat(Format):
    """A reader whose rows are spans, in any order. It needs only `recognises` and `read_spans`."""

    fields = ("draft", "critique", "revision", "score", "verdict", "label")

    def __init__(self, reading: Reading, columns: ColumnRows) -> None:
        super().__init__(reading, columns)
        self._traces: Groups[tuple[Row | None, Span]] = Groups()

    def read_spans(self, data: Data) -> Iterable[tuple[str, Span]]:
        """Yield the spans in a row, each with its trace's id."""
        raise NotImplementedError

    def take(self, row: Row, tabular: bool) -> None:
        require_whole(row)
        kept = Row(row.number, row.data if self.reading.keeps_rows else None)
        for trace, span in self.read_spans(row.data):
            self._traces.add(trace, (kept, span))

    def take_companion(self, row: Row) -> bool:
        spans = list(self.read_spans(row.data))
        for trace, span in spans:
            self._traces.add(trace, (None, span))
        return self.companion is not None and all(span.kind is None for _, span in spans)

    def finish(self) -> Iterator[JoinedRun]:
        for name, parts in self._traces:
            rows = list({row.number: row for row, _ in parts if row}.values())
            try:
                trace = Trace((span for _, span in parts), self.reading)
                if run := trace.build_run():
                    rounds = [with_scores(each, each.pop("scores")) for each in run["rounds"]]
                    yield JoinedRun(rows, require_storable(run | {"id": name, "rounds": rounds}))
                elif trace.spans:
                    self.reading.leave_out("trace", "with no reply from a model", name)
                else:
                    self.reading.leave_out("trace", "with only scores", name)
            except RowError as error:
                yield JoinedRun(rows, faults=[(rows[0], error)])

    def close(self) -> None:
        self._traces.close()


def require_whole(row: Row) -> None:
    """Raise the row's fault, unless it lies in one value. That matters only if the run keeps the value."""
    if row.fault and not isinstance(row.fault, UnstorableValue):
        raise row.fault


def with_scores(round_: Data, scores: Iterable[NamedScore]) -> Data:
    """Return the round with its named scores. Each is also kept in meta, as it was written."""
    if not (named := NamedScores(scores)):
        return round_
    written: dict[str, list[Any]] = {}
    for each in named:
        written.setdefault(each.name, []).append(each.value)
    return round_ | {NAMED: named, "meta": round_.get("meta", {}) | {"scores": written}}


def snake_case(data: Any) -> Data:
    """Return an object with its keys in snake case. Anything else gives an empty one."""
    return {slug(key): value for key, value in as_object(data).items()}


def as_object(value: Any) -> Data:
    return decoded if isinstance(decoded := decode_cell(value), dict) else {}


def objects(value: Any) -> list[Data]:
    """Return the objects in a list, which may be JSON in a cell. Anything else gives none."""
    listed = decode_cell(value)
    return [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []


def as_text(value: Any) -> str | None:
    return None if value in (None, "") else str(value)


def present(data: Data) -> Data:
    """Return the object without its empty values."""
    return {key: value for key, value in data.items() if value not in (None, "", [], {})}
