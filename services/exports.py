"""Taking runs and decisions out, a line at a time."""

from collections.abc import Iterator
from typing import Literal

from redraft.exchange.decisions import DecisionRow, csv_lines, json_lines
from redraft.exchange.run_format import RunEntry, format_run
from services.workspace import Batch, Workspace, chosen_batches

DecisionFormat = Literal["jsonl", "csv"]


def export_runs(workspace: Workspace, batch: str | None) -> Iterator[str]:
    batches = chosen_batches(workspace, batch)
    return json_lines(format_run(*entry) for each in batches for entry in _entries(each))


def _entries(batch: Batch) -> Iterator[tuple[RunEntry, set[str]]]:
    for run in filter(None, map(batch.run, list(batch.runs))):
        numbers = [round_.number for round_ in run.rounds]
        decisions = [decision for number in numbers for decision in batch.history(run.id, number)]
        in_force = {entry.facts.id for number in numbers for entry in batch.ledger.in_force(run.id, number)}
        yield RunEntry(run, decisions, batch.name), in_force


def export_decisions(workspace: Workspace, batch: str | None, format_: DecisionFormat) -> Iterator[str]:
    """One row for each decision in force."""
    batches = chosen_batches(workspace, batch)
    rows = (row for each in batches for row in _decision_rows(each))
    return csv_lines(rows) if format_ == "csv" else json_lines(row.cells() for row in rows)


def _decision_rows(batch: Batch) -> Iterator[DecisionRow]:
    for run in list(batch.runs.values()):
        for round_ in run.rounds:
            for entry in batch.ledger.in_force(run.id, round_.number):
                yield DecisionRow(batch.name, batch.decision(entry), round_.verdict)
