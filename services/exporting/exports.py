"""Exports runs and decisions a line at a time, and final texts as a zip."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import IO, Literal, NamedTuple

from redraft.errors import RedraftError
from redraft.exchange.exporting.decisions import COLUMNS, DecisionRow, csv_lines, json_lines
from redraft.exchange.exporting.final_copy import FinalCopy
from redraft.exchange.exporting.final_zip import Packed, write_zip
from redraft.exchange.exporting.spreadsheet import write_xlsx
from redraft.exchange.run_format import RunEntry, format_run
from redraft.records import Decision, Question, RunFacts
from redraft.records.decision import REMARKS
from redraft.records.wording import counted
from services.desk.orders import original_of
from services.editing.final_copy import copy_decision, copy_state, editing_of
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


def decision_workbook(rows: Iterable[DecisionRow], file: IO[bytes]) -> None:
    write_xlsx(file, "Decisions", COLUMNS, (row.cells().values() for row in rows))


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


class FinalCount(NamedTuple):
    """The numbers of runs that an export of final texts holds and leaves out."""

    approved: int
    unapproved: int
    left_out: Counter[str]
    """How many runs, for each reason."""

    @property
    def total(self) -> int:
        return self.approved + self.unapproved

    def __str__(self) -> str:
        held = counted(self.approved, "approved run")
        if self.unapproved:
            held += f", and {self.unapproved:,} marked as not approved"
        reasons = ", ".join(f"{runs:,} {reason}" for reason, runs in self.left_out.most_common())
        return (
            f"{held}. Left out {counted(self.left_out.total(), 'run')}: {reasons}." if reasons else f"{held}."
        )


def count_final(workspace: Workspace, batch: str | None, undecided: bool) -> FinalCount:
    """Count what `export_final` would hold, without reading any text."""
    batches = chosen_batches(workspace, batch)
    return _to_final_count(
        Counter(_export_status(each, run) for each in batches for run in list(each.runs.values())), undecided
    )


def export_final(workspace: Workspace, batch: str | None, undecided: bool, file: IO[bytes]) -> FinalCount:
    """Write the zip. With `undecided`, it also holds the loop's final draft of each undecided run."""
    if not (expected := count_final(workspace, batch, undecided)).total:
        raise RedraftError(
            f"There is nothing to export: {expected} Approve runs in the desk's edit mode"
            + (", or add --include-undecided." if expected.left_out["undecided"] else ".")
        )
    statuses: Counter[str] = Counter()

    def copies() -> Iterator[Packed]:
        for each in chosen_batches(workspace, batch):
            for run in list(each.runs.values()):
                statuses[status := _export_status(each, run)] += 1
                if status == "approved" or (undecided and status == "undecided"):
                    yield _pack_run(each, run)

    write_zip(file, copies())
    return _to_final_count(statuses, undecided)


def _export_status(batch: Batch, run: RunFacts) -> str:
    """Return the run's state in words, such as "approved" or "not finished"."""
    if (state := copy_state(batch, run)) != "undecided":
        return state.replace("_", " ")
    if run.stop_reason is None:
        return "not finished"
    return state if run.final else "with no draft"


def _to_final_count(standings: Counter[str], undecided: bool) -> FinalCount:
    return FinalCount(
        standings.pop("approved", 0), standings.pop("undecided", 0) if undecided else 0, standings
    )


def _pack_run(batch: Batch, facts: RunFacts) -> Packed:
    run, decision = batch.run(facts.id), copy_decision(batch, facts)
    assert run is not None
    approval = decision if decision and decision.action == "approve" else None
    number = original_of(facts) if approval is None or approval.original is None else approval.original
    editing = editing_of(batch, run, run.round(number) or run.rounds[0])
    if approval:
        return Packed(batch.name, FinalCopy(editing, approval.text or "", approval.reviewer), approval)
    draft = (run.final or editing.original).draft
    return Packed(batch.name, FinalCopy(editing, draft, banner="NOT APPROVED"), None)
