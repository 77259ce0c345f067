"""Implements the HTTP API, through which a program sends runs and asks what people decided.

The records here are the API's public shapes.
"""

import re
from typing import Any, Literal

from redraft.analysis.run_filters import CopyState
from redraft.errors import RedraftError
from redraft.exchange.importing.reader import MAX_REPORTED, Reader
from redraft.exchange.rows import RowError
from redraft.exchange.run_format import RunEntry
from redraft.records import HumanVerdict, Record, RunFacts
from services.editing.final_copy import copy_decision, copy_state, is_auto_released
from services.exporting.exports import rows_of
from services.exporting.training import verdict_of
from services.importing import imports
from services.workspace import Batch, Workspace
from storage.files import DamagedFile, SaveFailed

Until = Literal["copy", "verdict"]
UNAVAILABLE = (SaveFailed, DamagedFile)
"""Faults of the workspace, and not of the request."""

_SOURCE = "the request"
_PATH = r"[a-z_]+(?:\[\d+\]|\.[^\s.:\[]+)*"
_ROW = re.compile(r"row (\d+): (.*)", re.DOTALL)
_NEXT_FAULT = re.compile(rf"; (?={_PATH}: )")
_FIELD = re.compile(rf"({_PATH}): (.*)", re.DOTALL)


class Problem(Record):
    row: int | None = None
    """Which run of the request, from 1."""
    field: str | None = None
    message: str


class InvalidRuns(RedraftError):
    """The error for a request with invalid runs, none of which was stored."""

    def __init__(self, problems: list[Problem]) -> None:
        first = problems[0]
        parts = (f"row {first.row}" if first.row else None, first.field, first.message)
        super().__init__(f"Nothing was stored: {': '.join(filter(None, parts))}")
        self.problems = problems


class NotFound(RedraftError):
    pass


class RunRef(Record):
    batch: str
    id: str


class AddedCounts(Record):
    runs: int
    rounds: int
    labels: int


class SkippedLabelRef(Record):
    """A label that was not stored, since `reviewer` has decided that at the desk."""

    batch: str
    run: str
    round: int
    reviewer: str


class AddRunsReply(Record):
    """The reply to a request that stored runs."""

    runs: tuple[RunRef, ...]
    added: AddedCounts
    left: tuple[SkippedLabelRef, ...] = ()


class Copy(Record):
    state: CopyState
    text: str | None
    reviewer: str | None
    note: str | None
    automatic: bool


def add_runs(
    workspace: Workspace, rows: list[object], batch: str | None, overrule: bool = False
) -> AddRunsReply:
    """Store all of the runs, or none. `batch` overrides the runs' own, as it does for a file."""
    try:
        batch = imports.batch_name(batch, "") if batch is not None else None
    except RedraftError as error:
        raise InvalidRuns([Problem(field="batch", message=str(error))]) from None
    if not rows:
        raise InvalidRuns([Problem(message="The list is empty. Send at least one run.")])
    import_check = imports.build_import_check(workspace, _SOURCE, batch)

    def check(entry: RunEntry) -> RunRef:
        if not (batch or entry.batch):
            raise RowError("batch: is missing. Name it in the run, or add ?batch=NAME")
        if not entry.run.rounds and entry.run.setup is None:
            raise RowError("rounds: has no draft. Give rounds[].draft")
        return RunRef(batch=import_check(entry)[0], id=entry.run.id)

    reader = Reader(rows, _SOURCE)
    refs = list(reader.scan(check))
    if reader.problems:
        raise InvalidRuns([each for line in reader.problems[:MAX_REPORTED] for each in _parse_problems(line)])
    done = imports.import_rows(workspace, rows, _SOURCE, batch, overrule=overrule)
    return AddRunsReply(
        runs=tuple(refs),
        added=AddedCounts(runs=done.runs, rounds=done.rounds, labels=done.labels),
        left=tuple(SkippedLabelRef(**each._asdict()) for each in done.left),
    )


def _parse_problems(line: str) -> list[Problem]:
    """Parse a line of the reader's, such as `row 2: rounds[0].score: ...`, which may name several fields."""
    row, faults = (int(found[1]), found[2]) if (found := _ROW.fullmatch(line)) else (None, line)
    return [
        Problem(row=row, field=named[1], message=named[2])
        if (named := _FIELD.fullmatch(fault))
        else Problem(row=row, message=fault)
        for fault in _NEXT_FAULT.split(faults)
    ]


def is_decided(workspace: Workspace, batch: str, run: str, until: Until) -> bool:
    """Return whether the run has the decision that `until` names.

    It reads no text, since a waiting request asks again and again.
    """
    stored, facts = _find_run(workspace, batch, run)
    return (
        copy_state(stored, facts) != "undecided"
        if until == "copy"
        else _final_verdict(stored, facts) is not None
    )


def report_decisions(workspace: Workspace, batch: str, run: str) -> dict[str, Any]:
    """Return the API's reply about a run: its human verdict, its copy and the decisions in force."""
    stored, facts = _find_run(workspace, batch, run)
    decisions = [row.cells() for row in rows_of(stored, facts)]
    return {"batch": batch, "run": run} | describe_run(stored, facts) | {"decisions": decisions}


def describe_run(batch: Batch, run: RunFacts) -> dict[str, Any]:
    """Return how a run stands: its final round, people's verdict on that, and its copy."""
    decision = copy_decision(batch, run)
    copy = Copy(
        state=copy_state(batch, run),
        text=decision.text if decision and decision.action != "discard" else None,
        reviewer=decision.reviewer if decision else None,
        note=decision.note if decision else None,
        automatic=is_auto_released(batch, run),
    )
    final = run.final.number if run.final else None
    return {"round": final, "verdict": _final_verdict(batch, run), "copy": copy.model_dump()}


def _final_verdict(batch: Batch, run: RunFacts) -> HumanVerdict | None:
    judged = verdict_of(batch, run.id, run.final.number) if run.final else None
    return judged.verdict if judged else None


def _find_run(workspace: Workspace, name: str, run: str) -> tuple[Batch, RunFacts]:
    if (batch := workspace.batch(name)) is None or run not in batch.runs:
        raise NotFound(f'There is no run "{run}" in a batch "{name}". Use the pair that POST /api/runs gave.')
    return batch, batch.runs[run]
