"""Reads a file of runs or tasks, and reports every bad row at once."""

from collections.abc import Callable, Iterator
from typing import BinaryIO

from redraft.errors import RedraftError
from redraft.exchange.rows import RowError, read_rows
from redraft.exchange.run_format import RunEntry, parse_run

MAX_REPORTED = 20


def read_entries(file: BinaryIO, name: str, check: Callable[[RunEntry], None]) -> Iterator[RunEntry]:
    """Yields the good rows, then raises if any was bad. `check` may refuse a row with a RowError."""
    problems: list[str] = []
    rows = 0
    for row in read_rows(file, name):
        rows += 1
        try:
            if isinstance(row.data, RowError):
                raise row.data
            entry = parse_run(row.data)
            check(entry)
        except RowError as error:
            problems.append(f"  row {row.number}: {error}.")
            if len(problems) == MAX_REPORTED:
                problems.append("  The rest of the file was not checked.")
                break
        else:
            yield entry
    if problems:
        heading = f"Nothing was stored from {name}. Mend these rows and try again:"
        raise RedraftError("\n".join([heading, *problems]))
    if not rows:
        raise RedraftError(f"{name} has no rows. Write one JSON object a line, or a CSV with a header.")
