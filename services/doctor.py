"""Reads every file and follows every address in a workspace. It changes nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from services.workspace import Batch, Workspace
from storage.experiments import experiment_folders
from storage.files import DamagedFile, open_db
from storage.table import Table


@dataclass
class Health:
    files: int = 0
    batches: int = 0
    runs: int = 0
    decisions: int = 0
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Worth knowing, and no obstacle to using the workspace."""


def examine(workspace: Workspace) -> Health:
    health = Health()
    _read_file(workspace.settings.path, health)
    _read_file(workspace.tokens.path, health)
    for experiment in experiment_folders(workspace):
        _read_file(experiment.state.path, health)
    if _read_table(workspace.rubrics.table, health):
        with _noting(str(workspace.rubrics.table.folder), health):
            workspace.rubrics.entries()
    if _read_table(workspace.catalogue.table, health):
        with _noting(str(workspace.catalogue.table.folder), health):
            batches = workspace.catalogued()
            for batch in batches:
                _examine_batch(batch, health)
            for folder in sorted({*workspace.folder.glob("batches/*/")} - {each.folder for each in batches}):
                # An empty one is left by a crash just before its catalogue entry.
                if any(folder.rglob("*.json")):
                    health.problems.append(f"{workspace.catalogue.table.folder} has no entry for {folder}.")
    return health


def _examine_batch(batch: Batch, health: Health) -> None:
    if not batch.folder.is_dir():
        health.notes.append(f'The folder of batch "{batch.name}" has been removed: {batch.folder}')
        return
    health.batches += 1
    _read_file(batch.job.path, health)
    readable = [_read_table(table, health) for table in batch.tables]
    if all(readable):
        with _noting(str(batch.folder), health):
            batch.refresh()
            _follow_addresses(batch, health)


def _follow_addresses(batch: Batch, health: Health) -> None:
    for facts in batch.runs.values():
        health.runs += 1
        where = f"run {facts.id!r} in {batch.folder}"
        with _noting(where, health):
            run = batch.run(facts.id)
            numbers = [round_.number for round_ in facts.rounds]
            if run is None or run.id != facts.id or [round_.number for round_ in run.rounds] != numbers:
                health.problems.append(f"the text of {where} does not match its record.")
    for run_id, number in batch.ledger.history:
        where = f"a decision on round {number} of run {run_id!r} in {batch.folder}"
        with _noting(where, health):
            health.decisions += len(batch.history(run_id, number))
        if run_id not in batch.runs or all(each.number != number for each in batch.runs[run_id].rounds):
            health.problems.append(f"{where} has lost its draft.")


def _read_table(table: Table, health: Health) -> bool:
    before = len(health.problems)
    segments = set(table.segments())
    for segment in range(1, max(segments, default=0) + 1):
        if segment in segments:
            _read_file(table.path(segment), health)
        else:
            health.problems.append(f"{table.path(segment)} is missing.")
    return len(health.problems) == before


def _read_file(path: Path, health: Health) -> None:
    if path.exists():
        health.files += 1
        with _noting(str(path), health):
            open_db(path).all()


@contextmanager
def _noting(what: str, health: Health) -> Iterator[None]:
    """Turns a failure into a problem, so that the rest is still examined."""
    try:
        yield
    except DamagedFile as error:
        problem = f"{error.path} is missing, cut short or not a TinyDB file."
        if problem not in health.problems:
            health.problems.append(problem)
    except OSError as error:
        health.problems.append(f"{what} cannot be read: {error.strerror}.")
    except (LookupError, TypeError, ValueError):
        health.problems.append(f"{what} holds a record that is not valid.")
