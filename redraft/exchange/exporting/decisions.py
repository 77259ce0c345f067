"""Writes decisions as rows, for spreadsheets and scripts."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from redraft.exchange.exporting.spreadsheet import csv_row
from redraft.records import Decision, Verdict

_LEADING = ("batch", "run", "round", "reviewer", "action", "verdict", "critic_verdict", "note", "blind")
COLUMNS = (*_LEADING, *(field for field in Decision.model_fields if field not in _LEADING))
TEXT_COLUMNS = ("task", "draft")
"""What a workbook adds at the end, so that its rows can be matched to a sheet with no ids."""


class DecisionRow(NamedTuple):
    batch: str
    decision: Decision
    critic_verdict: Verdict | None

    def cells(self) -> dict[str, Any]:
        fields = self.decision.model_dump(mode="json")
        fields |= {"batch": self.batch, "critic_verdict": self.critic_verdict}
        return {column: fields[column] for column in COLUMNS}


def json_lines(rows: Iterable[dict[str, Any]]) -> Iterator[str]:
    for row in rows:
        line = json.dumps(row, ensure_ascii=False)
        # Legal in JSON, but many readers end a line at these.
        for separator in "\x85\u2028\u2029":
            line = line.replace(separator, f"\\u{ord(separator):04x}")
        yield line + "\n"


def csv_lines(rows: Iterable[DecisionRow]) -> Iterator[str]:
    yield csv_row(COLUMNS)
    for row in rows:
        yield csv_row(row.cells().values())
