"""Reads a file of runs or tasks in any known shape, and reports every bad row at once."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from typing import BinaryIO, TypeVar

from redraft.errors import RedraftError
from redraft.exchange.importing.assembler import RunAssembler
from redraft.exchange.importing.columns.joining import JoinedRun
from redraft.exchange.importing.file_types.files import RowFile
from redraft.exchange.importing.mapping import FIELDS, Mapping
from redraft.exchange.importing.reader_state import Reading
from redraft.exchange.importing.reading_notes import describe_missing_columns, join_names, reading_notes
from redraft.exchange.importing.rejects import Rejects, rejects_file
from redraft.exchange.rows import Row, RowError, make_row
from redraft.exchange.run_format import RunEntry, parse_run

MAX_REPORTED = 20
T = TypeVar("T")
RunConverter = Callable[[RunEntry], T]
"""A function that converts a run for its caller, or refuses it with a RowError. It stores nothing."""
_ROUND_PATH = re.compile(r"rounds\[(\d+)\]\.")


@dataclass
class Options:
    mapping: Mapping = field(default_factory=Mapping)
    companion: tuple[BinaryIO, str] | None = None
    """A second file that goes with the first, such as its scores, and that file's name."""
    on_rejects: Callable[[Rejects], None] | None = None
    """A callback for the bad rows, called before anything is stored. If set, those rows are skipped."""
    on_progress: Callable[[float, str], None] | None = None
    on_note: Callable[[str], None] | None = None


class Reader:
    """A single pass over a file, or over rows that are already parsed."""

    def __init__(self, source: BinaryIO | list[object], name: str, options: Options | None = None) -> None:
        self.name = name
        self.options = options or Options()
        self.reading = Reading(self.options.mapping, keeps_rows=bool(self.options.on_rejects))
        self.assembler = RunAssembler(self.reading)
        self.file = None if isinstance(source, list) else RowFile(source, name, self.options.mapping)
        self.rows = 0
        self._parsed = source if isinstance(source, list) else []
        self._faults: dict[int, str] = {}
        self._rejected: dict[int, tuple[Row, str]] = {}
        self._finished = False

    @property
    def notes(self) -> list[str]:
        table = self.file.table if self.file else None
        of_file = [note for part in (self.file, table) if part for note in part.notes]
        return [*of_file, *reading_notes(self.reading, self.assembler.formats)]

    @property
    def problems(self) -> list[str]:
        return [
            _escape_surrogates(f"row {number}: {fault}.") for number, fault in sorted(self._faults.items())
        ]

    def entries(self, check: RunConverter[T]) -> Iterator[T]:
        """Yield what `check` returns for each good run, then raise if any run was bad."""
        good = 0
        for entry in self.scan(check):
            good += 1
            yield entry
        skipping = self.options.on_rejects and good and not self.reading.meanings.unsettled
        # Where reading stopped early, a column that only some rows have may be yet to come.
        absent = describe_missing_columns(self.reading, FIELDS if self._finished else ["draft"])
        if absent or (self._faults and not skipping):
            raise RedraftError(_escape_surrogates(self._refusal_message(absent)))
        if not good:
            raise RedraftError(self._empty_message())
        if self._faults and self.options.on_rejects:
            columns = self.file.table.columns if self.file and self.file.table else None
            rejected = [self._rejected[number] for number in sorted(self._rejected)]
            self.options.on_rejects(rejects_file(self.name, rejected, columns))
        if self.options.on_note:
            for note in self.notes:
                self.options.on_note(_escape_surrogates(note))

    def scan(self, check: RunConverter[T], most_rows: int | None = None) -> Iterator[T]:
        """Yield what `check` returns for each good run, and collect the faults in `problems`."""
        seen: set[int] = set()
        for run in self._runs(most_rows):
            faults = list(run.faults)
            if run.run is not None:
                try:
                    entry = check(parsed := parse_run(run.run))
                except RowError as error:
                    faults.append(_locate_error(error, run))
                else:
                    name = hash((parsed.batch, parsed.run.id))
                    self.reading.repeats += name in seen and not parsed.decisions
                    seen.add(name)
                    yield entry
                    continue
            self._reject(run.rows, faults)
            if len(self._faults) >= MAX_REPORTED and not (self.options.on_rejects or most_rows):
                return
        self._finished = most_rows is None or self.rows < most_rows

    def _runs(self, most_rows: int | None) -> Iterator[JoinedRun]:
        parsed = (make_row(number, data) for number, data in enumerate(self._parsed, 1))
        with closing(self.assembler), closing(self.file.rows() if self.file else parsed) as rows:
            for row in islice(rows, most_rows):
                self.rows += 1
                if self.file and not self.rows % 250:
                    self.progress(self.file.done, f"Checked {self.rows:,} rows")
                yield from self.assembler.take(row, tabular=bool(self.file and self.file.table))
            if self.options.companion:
                self._add_companion(*self.options.companion)
            yield from self.assembler.finish()

    def _add_companion(self, file: BinaryIO, name: str) -> None:
        if not (wanted := next(filter(None, (each.companion for each in self.assembler.formats)), None)):
            raise RedraftError(f"No second file goes with a file such as {self.name}. Import it alone.")
        with closing(RowFile(file, name, Mapping()).rows()) as rows:
            if row := self.assembler.take_companion(rows):
                fault = row.fault or f"is not one of the {wanted} of {self.name}. Choose their file"
                raise RedraftError(
                    _escape_surrogates(f"Nothing was stored. {name}, row {row.number}: {fault}.")
                )

    def progress(self, done: float, doing: str) -> None:
        if self.options.on_progress:
            self.options.on_progress(done, doing)

    def _reject(self, rows: Iterable[Row], faults: list[tuple[Row, RowError]]) -> None:
        self._faults |= {row.number: str(fault) for row, fault in faults}
        for row in rows if self.options.on_rejects else ():
            reason = self._faults.get(row.number, f"belongs to the same run as row {faults[0][0].number}")
            self._rejected[row.number] = row, f"row {row.number}: {reason}"

    def _refusal_message(self, absent: list[str]) -> str:
        heading, reading = f"Nothing was stored from {self.name}.", self.reading
        columns = f"Its columns: {join_names(reading.columns)}."
        if absent:
            return "\n".join([heading, *absent, columns])
        problems = self.problems
        lines = [
            f"{heading} Mend these rows and try again:",
            *(f"  {each}" for each in problems[:MAX_REPORTED]),
        ]
        if not self._finished:
            lines.append("  The rest of the file was not checked.")
        elif len(problems) > MAX_REPORTED:
            lines.append(f"  And {len(problems) - MAX_REPORTED:,} more.")
        is_unknown = reading.columns and not self.assembler.formats and "draft" not in reading.used
        if is_unknown and all("draft" in each for each in problems):
            del lines[4:]
            if reading.lists:
                lines.append(
                    f"Its rows may be in {join_names(reading.lists, 6)}. Give --rows {reading.lists[0]}."
                )
            lines.append(f"No column is named like a draft. Name one with --map draft=COLUMN. {columns}")
        return "\n".join([*lines, *reading.meanings.questions.advice(), *self.notes])

    def _empty_message(self) -> str:
        if self.assembler.formats:
            lines = [f"{self.name} holds no reply to judge.", *self.notes]
            if wanted := next(filter(None, (each.companion for each in self.assembler.formats)), None):
                lines.append(f"If it holds only {wanted}, import the main file, and add this with --with.")
            return _escape_surrogates("\n".join(lines))
        return f"{self.name} has no rows. Write one JSON object a line, or a table with a header."


def _locate_error(error: RowError, run: JoinedRun) -> tuple[Row, RowError]:
    """Return the row to blame for an error in a run, and the error as worded for that row.

    Where each round has a row of its own, a round's fault is that row's.
    """
    found = _ROUND_PATH.match(str(error))
    if not (found and run.origins):
        return run.rows[0], error
    row = run.origins[int(found[1])]
    return row, RowError(str(error).replace(found[0], "")) if run.origins.count(row) == 1 else error


def _escape_surrogates(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
