"""Exports runs and decisions, a line at a time."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import IO, Literal

from redraft.exchange.exporting.decisions import COLUMNS, TEXT_COLUMNS, DecisionRow, csv_lines, json_lines
from redraft.exchange.exporting.spreadsheet import write_xlsx
from redraft.exchange.run_format import RunEntry, format_run
from redraft.records import Decision, Question, Run, RunFacts
from redraft.records.decision import REMARKS
from services.labelling.seen import decisions_on
from services.workspace import Batch, Workspace, chosen_batches

NO_RUNS = "There are no runs yet. Add some with `redraft run FILE` or `redraft import FILE`."


def export_runs(workspace: Workspace, batch: str | None) -> Iterator[str]:
    batches = chosen_batches(workspace, batch)
    return json_lines(format_run(*entry) for each in batches for entry in _read_entries(each))


def _read_entries(batch: Batch) -> Iterator[tuple[RunEntry, set[str]]]:
    """Yield each run with all of its decisions, and the ids of those in force."""
    for run in filter(None, map(batch.run, list(batch.runs))):
        numbers = [round_.number for round_ in run.rounds]
        decisions = [decision for number in numbers for decision in batch.history(run.id, number)]
        in_force = {entry.facts.id for number in numbers for entry in batch.ledger.in_force(run.id, number)}
        yield RunEntry(run, decisions, batch.name), in_force


def decision_lines(rows: Iterable[DecisionRow], format_: Literal["jsonl", "csv"]) -> Iterator[str]:
    return csv_lines(rows) if format_ == "csv" else json_lines(row.cells() for row in rows)


def write_decision_workbook(workspace: Workspace, rows: Iterable[DecisionRow], file: IO[bytes]) -> None:
    @lru_cache(maxsize=1)  # A run's rows come together.
    def read_run(batch: str, run: str) -> Run | None:
        return stored.run(run) if (stored := workspace.batch(batch)) else None

    def list_cells(row: DecisionRow) -> list[object]:
        run = read_run(row.batch, row.decision.run)
        round_ = run.round(row.decision.round) if run else None
        return [*row.cells().values(), run.task.prompt if run else None, round_.draft if round_ else None]

    write_xlsx(file, "Decisions", (*COLUMNS, *TEXT_COLUMNS), map(list_cells, rows))


def decision_rows(
    workspace: Workspace, batch: str | None, question: Question | None = None
) -> Iterator[DecisionRow]:
    batches = chosen_batches(workspace, batch)
    return (
        row for each in batches for run in list(each.runs.values()) for row in rows_of(each, run, question)
    )


def has_decisions(workspace: Workspace, batch: str | None) -> bool:
    ledgers = (each.ledger.decided.copy() for each in chosen_batches(workspace, batch))
    return any(drafts or question == "note" for each in ledgers for (_, question), drafts in each.items())


def rows_of(batch: Batch, run: RunFacts, question: Question | None = None) -> Iterator[DecisionRow]:
    """Yield a row for each decision in force on the run, and for each note that was saved alone."""
    verdicts = {each.number: each.verdict for each in run.rounds}
    for round_ in run.rounds:
        for entry in batch.ledger.in_force(run.id, round_.number):
            if question in (None, entry.facts.question):
                yield DecisionRow(batch.name, batch.decision(entry), verdicts[entry.facts.round])
    if question in (None, "note"):
        yield from (
            DecisionRow(batch.name, each, verdicts[each.round]) for each in _standalone_notes(batch, run)
        )


def _standalone_notes(batch: Batch, run: RunFacts) -> list[Decision]:
    """Return the notes that were saved alone, and that none of their author's answers repeats."""
    if all(each.question != "note" for each in decisions_on(batch, run.id)):
        return []
    history = [each for round_ in run.rounds for each in batch.history(run.id, round_.number)]
    taken = {(each.reviewer, each.note) for each in history if each.question not in REMARKS}
    return [each for each in history if each.question == "note" and (each.reviewer, each.note) not in taken]
