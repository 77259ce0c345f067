"""Hands each row to the format that recognises it, and finishes the runs that come back."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

from redraft.exchange.importing.chats_and_traces.conversations import split_replies
from redraft.exchange.importing.columns.column_layout import flatten_row, match_columns
from redraft.exchange.importing.columns.column_rows import ColumnRows
from redraft.exchange.importing.columns.joining import JoinedRun
from redraft.exchange.importing.columns.named_scores import NAMED, NamedScores
from redraft.exchange.importing.mapping import slug
from redraft.exchange.importing.other_tools import FORMATS
from redraft.exchange.importing.other_tools.base import Format
from redraft.exchange.importing.reader_state import Reading
from redraft.exchange.importing.row_groups import Groups
from redraft.exchange.rows import Data, Row, RowError, require_storable


@lru_cache(maxsize=256)
def _find_format(keys: tuple[str, ...]) -> type[Format] | None:
    names = frozenset(map(slug, keys))
    return None if "rounds" in names else next((each for each in FORMATS if each.recognises(names)), None)


class RunAssembler:
    """A collector that takes rows of any known shape, and assembles runs from them."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._columns = ColumnRows(reading)
        self._formats: dict[type[Format], Format] = {}
        self._waiting: Groups[JoinedRun] = Groups()
        self._count = 0

    @property
    def formats(self) -> list[Format]:
        """The tools' formats that have recognised a row."""
        return list(self._formats.values())

    def take(self, row: Row, tabular: bool) -> Iterator[JoinedRun]:
        """Add a row, and yield its run or its faults if either is known yet. Others come from `finish`."""
        try:
            if not isinstance(row.data, dict):
                raise row.fault or RowError("is not a row")
            found = self._format_of(row.data)
            joined = found.take(row, tabular) if found else self._columns.take(row, tabular)
        except RowError as error:
            joined = JoinedRun([row], faults=[(row, error)])
        if joined:
            yield from self._pass_on(joined)

    def _format_of(self, data: Data) -> Format | None:
        if (kind := _find_format(tuple(data))) is None:
            return None
        mapping = self._reading.mapping
        # Whoever names the draft's column wants the columns read, whatever tool wrote them.
        wanted = () if kind.follows_mapping else mapping.columns.get("draft")
        if wanted and match_columns(wanted[0], list(flatten_row(data, mapping))):
            return None
        if kind not in self._formats:
            self._formats[kind] = kind(self._reading, self._columns)
        return self._formats[kind]

    def take_companion(self, rows: Iterable[Row]) -> Row | None:
        """Add the rows of a second file. Stop at the first that no format wants, and return it."""
        for row in rows:
            found = None if row.fault else self._formats.get(_find_format(tuple(row.data)) or Format)
            if not (found and found.take_companion(row)):
                return row
        return None

    def finish(self) -> Iterator[JoinedRun]:
        """Yield the runs that could only be assembled once every row was read."""
        for joined in chain(*(each.finish() for each in self.formats), self._columns.finish()):
            yield from self._pass_on(joined)
        reading = self._reading
        reading.scores.settle(taken=set(reading.used))
        reading.see(reading.scores.names)
        for field, name in reading.scores.chosen.items():
            reading.use(field, name)
        for _, (joined,) in self._waiting:
            yield self._with_scores(joined)

    def close(self) -> None:
        self._waiting.close()
        for each in self.formats:
            each.close()

    def _pass_on(self, joined: JoinedRun) -> Iterator[JoinedRun]:
        """Yield the run, unless it or an earlier one must wait for its named scores to be settled."""
        runs = [joined]
        if joined.run and self._reading.mapping.chat == "each-reply":
            try:
                runs = [joined._replace(run=each) for each in split_replies(joined.run)]
            except RowError as error:
                runs = [JoinedRun(joined.rows, faults=[(joined.rows[0], error)])]
        for each in runs:
            scores = [score for round_ in _scored_rounds(each.run) for score in round_[NAMED]]
            if each.run is None or not (scores or self._waiting):
                yield each
                continue
            self._reading.scores.observe(scores)
            self._count += 1
            self._waiting.add(str(self._count), each if self._reading.keeps_rows else each.without_cells())

    def _with_scores(self, joined: JoinedRun) -> JoinedRun:
        try:
            for round_ in _scored_rounds(joined.run):
                round_.update(self._reading.scores.apply(round_.pop(NAMED), round_))
                require_storable(round_)
        except RowError as error:
            return JoinedRun(joined.rows, faults=[(joined.rows[0], error)])
        return joined


def _scored_rounds(run: Data | None) -> list[Data]:
    rounds = run.get("rounds", ()) if run else ()
    return [each for each in rounds if isinstance(each, dict) and isinstance(each.get(NAMED), NamedScores)]
