"""Reads every file and follows every address in a workspace; and, when asked, salvages what is damaged."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from redraft.records.wording import counted
from services.access.acting import require
from services.damage import cost_of
from services.workspace import Batch, Workspace
from storage import archive, salvage
from storage.files import WriteLock, is_damaged, keep_aside, write_whole
from storage.table import Table

_NAMED = 5
_TEAM = "team.json"
"""Never salvaged: an older copy would let revoked people in again, and none might switch sign-in off."""


@dataclass
class Health:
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
    """Changes nothing. `shown_as` stands for the workspace's folder in what is said of a copy."""
    workspace, health = Workspace(workspace.folder), Health()  # Afresh: memory may know better than the disk.
    for path in _small_files(workspace):
        health.files += 1
        if is_damaged(path):
            health.problems.append(f"{path} cannot be read. {cost_of(path)}")
    for table in (workspace.catalogue.table, workspace.rubrics.table):
        _examine_table(table, health)
    for batch in workspace.catalogued():
        _examine_batch(batch, health)
    for name, folder in workspace.catalogue.strays().items():
        where = workspace.folder / "batches" / folder
        health.problems.append(f'The catalogue has no entry for {where}. A salvage adds it as "{name}".')
    if workspace.catalogue.unfinished() or workspace.remains():
        health.problems.append("A deletion was cut off, so some of its text remains. A salvage finishes it.")
    health.notes += [f"Damaged bytes are kept in {path}" for path in workspace.folder.rglob("*.damaged-*")]
    for lines in (health.problems, health.notes) if shown_as else ():
        lines[:] = [line.replace(str(workspace.folder), str(shown_as)) for line in lines]
    return health


def _small_files(workspace: Workspace) -> list[Path]:
    replies = (path for batch in workspace.catalogued() for path in batch.folder.glob("**/replies/*.json"))
    return [*workspace.state_files(), *replies]


def _examine_table(table: Table, health: Health) -> None:
    health.files += len(table.segments())
    for segment in salvage.unsound(table):
        path = table.path(segment)
        if not path.exists():
            state = "is missing. Only a backup can bring it back."
        elif found := len(salvage.recoverable(table, segment)):
            state = f"cannot be read whole. A salvage recovers {counted(found, 'record')} from it."
        else:
            state = "holds no whole record. Only a backup can bring it back."
        health.problems.append(f"{path} {state} {cost_of(path)}")


def _examine_batch(batch: Batch, health: Health) -> None:
    if not batch.folder.is_dir():
        health.notes.append(f'The folder of batch "{batch.name}" has been removed: {batch.folder}')
        return
    health.batches += 1
    for table in batch.tables:
        _examine_table(table, health)
    lost = _lost_runs(batch)
    health.runs += len(batch.runs)
    health.decisions += len(batch.ledger.ids)
    for runs, lines in ((lost, health.problems), (batch.view.written_off, health.notes)):
        if runs:
            named = ", ".join(map(repr, sorted(runs)[:_NAMED])) + ", ..." * (len(runs) > _NAMED)
            lines.append(
                f"{counted(len(runs), 'run')} in {batch.folder} cannot be put together: {named}. "
                "An imported run comes back when its file is imported again."
            )
    if stranded := sum(map(len, batch.view.stranded.values())):
        health.notes.append(
            f'"{batch.name}" keeps {counted(stranded, "decision")} whose draft or copy is missing. '
            "Each counts again if that comes back."
        )


def _lost_runs(batch: Batch) -> set[str]:
    """Reads each run. Those that a salvage has written off are left out."""
    batch.refresh()
    unlike = {
        facts.id
        for facts in list(batch.runs.values())
        if (run := batch.run(facts.id))
        and [each.number for each in run.rounds] != [each.number for each in facts.rounds]
    }
    return (batch.view.lost | unlike) - batch.view.written_off


def mend(workspace: Workspace, backup: Path | None = None) -> list[str]:
    """Keeps each damaged file's bytes aside, and puts what is whole in its place. Says what was done."""
    require("admin")
    workspace = Workspace(workspace.folder)
    with ExitStack() as stack:
        copies = stack.enter_context(archive.opened(backup)) if backup else None

        def older(path: Path) -> bytes:
            return copies.read(path.relative_to(workspace.folder).as_posix()) if copies else b""

        return list(_mend(workspace, older))


def _mend(workspace: Workspace, older: Callable[[Path], bytes]) -> Iterator[str]:
    def tables(lock: AbstractContextManager[None], *chosen: Table) -> list[str]:
        if not any(map(salvage.unsound, chosen)):
            return []
        with lock:
            done = [
                (table.path(segment), *salvage.salvage(table, segment, older(table.path(segment))))
                for table in chosen
                for segment in salvage.unsound(table)
            ]
        return [
            f"{path} now holds {counted(n, 'record')}. It was kept as {was.name}." for path, n, was in done
        ]

    catalogue = workspace.catalogue
    yield from tables(catalogue.lock.held(), catalogue.table)
    yield from tables(workspace.rubrics.lock.held(), workspace.rubrics.table)
    catalogue.refresh()
    for name, folder in catalogue.strays().items():
        with catalogue.lock.held():
            catalogue.table.append([{"name": name, "folder": folder}])
        yield f'The batch "{name}" is in the catalogue again.'
    if catalogue.unfinished() or workspace.remains():
        workspace.finish_deleting()
        yield "A deletion was finished."
    for path in filter(is_damaged, _small_files(workspace)):
        if path.name != _TEAM:
            yield _mend_small_file(path, b"" if path.name == "tokens.json" else older(path))
    if workspace.catalogued():
        workspace.create()
    for batch in workspace.catalogued():
        done = tables(batch.at_rest(), *batch.tables)
        yield from done
        if (lost := _lost_runs(batch)) or done:
            batch.record_salvage(lost)
        if lost:
            yield f'{counted(len(lost), "run")} of "{batch.name}" could not be recovered.'


def _mend_small_file(path: Path, older: bytes) -> str:
    with WriteLock(path.with_suffix(".lock")).held():
        aside = keep_aside(path)
        write_whole(path, older)
        if is_damaged(path):
            path.unlink()
    return (
        f"{path} {'is as in the backup' if path.exists() else 'starts afresh'}. It was kept as {aside.name}."
    )
