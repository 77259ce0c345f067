"""Reads every file and follows every address in a workspace, and says what is wrong."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from redraft.records import Run, RunFacts
from redraft.records.wording import format_count
from services.maintenance.damage import describe_loss
from services.workspace import Batch, Workspace
from storage import salvage
from storage.files import is_damaged
from storage.table import Table

_MAX_LISTED = 5
_BACKUP_ONLY = "Only a backup can bring it back."


@dataclass
class Health:
    """The result of examining a workspace: what it holds, and what is wrong with it."""

    files: int = 0
    batches: int = 0
    runs: int = 0
    decisions: int = 0
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Worth knowing, and no obstacle to using the workspace."""

    @property
    def contents(self) -> str:
        return (
            f"Files: {self.files:,}    Batches: {self.batches:,}    "
            f"Runs: {self.runs:,}    Decisions: {self.decisions:,}"
        )


def examine(workspace: Workspace, shown_as: Path | None = None) -> Health:
    """Return the workspace's health, changing nothing. `shown_as` stands for the folder of a copy."""
    workspace, health = Workspace(workspace.folder), Health()  # Reopened, since caches can hide damage.
    if not workspace.exists:
        health.problems.append(
            f"There is no workspace at {workspace.folder}. If yours is elsewhere, set REDRAFT_HOME to it."
        )
    elif not (marker := workspace.format.file.path).exists():
        health.problems.append(f"{marker} is missing. {describe_loss(marker)}")
    for path in list_small_files(workspace):
        health.files += 1
        if is_damaged(path):
            health.problems.append(f"{path} cannot be read, or has been altered. {describe_loss(path)}")
    for table in (workspace.catalogue.table, workspace.rubrics.table):
        _examine_table(table, health)
    for batch in workspace.catalogued():
        _examine_batch(batch, health)
    for name, folder in workspace.catalogue.find_unlisted().items():
        where = workspace.folder / "batches" / folder
        health.problems.append(f'The catalogue has no entry for {where}. A salvage adds it as "{name}".')
    unerased = any(batch.view.unerased for batch in workspace.catalogued())
    if unerased or workspace.catalogue.unfinished() or workspace.leftover_folders():
        health.problems.append("A deletion was cut off, so some of its text remains. A salvage finishes it.")
    asides = (path for path in workspace.folder.rglob("*.damaged-*") if path.stat().st_size)
    health.notes += [f"Damaged bytes are kept in {path}" for path in asides]
    for lines in (health.problems, health.notes) if shown_as else ():
        lines[:] = [line.replace(str(workspace.folder), str(shown_as)) for line in lines]
    return health


def list_small_files(workspace: Workspace) -> list[Path]:
    """Return the files outside the tables: state files and saved model replies."""
    replies = (path for batch in workspace.catalogued() for path in batch.folder.glob("**/replies/*.json"))
    return [*workspace.state_files(), *replies]


def _examine_table(table: Table, health: Health) -> None:
    health.files += len(table.segments())
    if table.counts.is_damaged():
        health.problems.append(f"{table.counts.path} cannot be read, so lost records might go unnoticed.")
    for fault in salvage.find_faults(table):
        path, records = table.path(fault.segment), format_count(fault.records, "record")
        if fault.kind == "missing":
            state = f"is missing. {_BACKUP_ONLY}"
        elif fault.kind == "short":
            state = f"lacks {records} that it once held. It may be an older copy, put back by a sync."
        elif fault.kind == "altered":
            state = f"holds {records} that something has altered."
        elif found := len(salvage.read_recoverable(table, fault.segment)):
            state = f"cannot be read whole. A salvage recovers {format_count(found, 'record')} from it."
        else:
            state = f"holds no whole record. {_BACKUP_ONLY}"
        health.problems.append(f"{path} {state} {describe_loss(path)}")


def _examine_batch(batch: Batch, health: Health) -> None:
    if not batch.folder.is_dir():
        health.problems.append(
            f'{batch.folder}, the folder of the batch "{batch.name}", is missing. {_BACKUP_ONLY} '
            "To give it up instead, use `redraft delete`."
        )
        return
    health.batches += 1
    for table in batch.tables:
        _examine_table(table, health)
    lost = find_lost_runs(batch)
    health.runs += len(batch.runs)
    health.decisions += len(batch.ledger.ids)
    for runs, lines in ((lost, health.problems), (batch.view.written_off, health.notes)):
        if runs:
            lines.append(
                f"{format_count(len(runs), 'run')} in {batch.folder} "
                f"cannot be put together: {_format_ids(runs)}. "
                "An imported run comes back when its file is imported again."
            )
    if textless := find_lost_texts(batch):
        health.problems.append(
            f"{batch.tables.copies.folder} lacks the text of {format_count(len(textless), 'decision')}, on "
            f"{_format_ids(set(textless.values()))}. {_BACKUP_ONLY}"
        )
    if missing := find_lost_uploads(batch):
        health.notes.append(
            f"{batch.uploads.folder} lacks the Word file of {_format_ids(missing.values())}, so its export "
            "will be a new file. A salvage from a backup brings it back, as does running the same file again."
        )
    if stranded := sum(map(len, batch.view.stranded.values())):
        health.notes.append(
            f'"{batch.name}" keeps {format_count(stranded, "decision")} whose draft or copy is missing. '
            "Each counts again if that comes back."
        )
    if batch.has_uncommitted_import():
        health.notes.append(
            f'"{batch.name}" holds part of an import that is under way or was cut off. '
            "If it was cut off, the next import or a salvage removes it."
        )


def _format_ids(runs: Iterable[str]) -> str:
    listed = sorted(runs)
    return ", ".join(map(repr, listed[:_MAX_LISTED])) + ", ..." * (len(listed) > _MAX_LISTED)


def find_lost_runs(batch: Batch) -> set[str]:
    """Read each run, and return those that are not whole. Those that a salvage wrote off are left out."""
    batch.refresh()
    mismatched = {
        facts.id
        for facts in list(batch.runs.values())
        if (run := batch.run(facts.id)) and not _matches_facts(run, facts)
    }
    return (batch.view.lost | mismatched) - batch.view.written_off


def _matches_facts(run: Run, facts: RunFacts) -> bool:
    verdicts = [(each.number, each.assessment and each.assessment.verdict) for each in run.rounds]
    return verdicts == [(each.number, each.verdict) for each in facts.rounds]


def find_lost_texts(batch: Batch) -> dict[str, str]:
    """Return the run of each decision whose text is not at its address, unless a salvage wrote it off."""
    view = batch.view
    return {
        doc["id"]: run
        for run, stranded in view.stranded.items()
        for _, doc in stranded
        if run not in view.deleted and not view.has_text(doc) and doc["id"] not in view.lost_texts
    }


def find_lost_uploads(batch: Batch) -> dict[str, str]:
    """Return the run of each Word file that is missing or altered, by the file's hash."""
    cited = {text["upload"].get("sha256"): run for run, text in batch.texts() if "upload" in text}
    return {
        name: run
        for name, run in cited.items()
        if name and run in batch.runs and not batch.uploads.read(name)
    }
