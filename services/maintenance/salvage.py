"""Repairs a damaged workspace from what is still sound in it, and from a backup."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from redraft.records.wording import format_count
from services.access.acting import require
from services.maintenance.backup import restore
from services.maintenance.doctor import find_lost_runs, find_lost_texts, find_lost_uploads, list_small_files
from services.workspace import Batch, Workspace
from storage import archive, salvage
from storage.files import WriteLock, is_damaged, make_folder, save_damaged_copy, write_atomically
from storage.table import Table

_TEAM = "team.json"
"""Never salvaged: an older copy would let revoked people in again, and none might switch sign-in off."""


def repair_workspace(workspace: Workspace, backup: Path | None = None) -> list[str]:
    """Put what is sound in each damaged file's place, keep its bytes aside, and return what was done."""
    require("admin")
    workspace = Workspace(workspace.folder)
    if not workspace.exists:
        if backup:
            restore(backup, workspace.folder)
        return ["The workspace is as in the backup."] if backup else []
    with ExitStack() as stack:
        return list(
            _Salvage(workspace, stack.enter_context(archive.open_archive(backup)) if backup else None).run()
        )


class _Salvage:
    def __init__(self, workspace: Workspace, backup: archive.Archive | None) -> None:
        self._workspace = workspace
        self._backup = backup

    def run(self) -> Iterator[str]:
        workspace, catalogue = self._workspace, self._workspace.catalogue
        for path in filter(is_damaged, [workspace.format.file.path]):
            yield self._repair_small_file(path)
        workspace.create()
        for log in (catalogue, workspace.rubrics):
            with log.lock.held():
                # Sound files take nothing, or another workspace's backup would bring its batches in.
                done = self._repair_table(log.table, newer_too=False)
            yield from done
        catalogue.refresh()
        for name, folder in catalogue.find_unlisted().items():
            with catalogue.lock.held():
                catalogue.table.append([{"name": name, "folder": folder}])
            yield f'The batch "{name}" is in the catalogue again.'
        if catalogue.unfinished() or workspace.leftover_folders():
            workspace.finish_deleting()
            yield "A deletion was finished."
        for path in filter(is_damaged, list_small_files(workspace)):
            if path.name != _TEAM:
                yield self._repair_small_file(path)
        for batch in workspace.catalogued():
            yield from self._repair_batch(batch)

    def _backup_readers(self, folder: Path) -> dict[Path, partial[bytes]]:
        """Return a reader for each of the backup's files under a folder, by its path in the workspace."""
        if not (backup := self._backup):
            return {}
        home = self._workspace.folder
        names = backup.names_in(folder.relative_to(home).as_posix())
        return {home / name: partial(backup.read, name) for name in names}

    def _repair_table(self, table: Table, *, newer_too: bool = True) -> list[str]:
        files = self._backup_readers(table.folder).items()
        older = {int(path.stem): read for path, read in files if path.suffix == ".json"}
        recounted = [f"{table.counts.path} starts afresh."] if table.counts.is_damaged() else []
        done = [
            f"{each.path} now holds {format_count(each.records, 'record')}."
            + (f" It was kept as {each.aside.name}." if each.aside.stat().st_size else "")
            for each in salvage.salvage(table, older, newer_too=newer_too)
        ]
        if recounted:
            table.counts.update({})
        return done + recounted

    def _repair_batch(self, batch: Batch) -> Iterator[str]:
        older, tables = self._backup_readers(batch.folder), batch.tables
        if not (older or batch.folder.is_dir()):
            return
        make_folder(batch.folder)
        done: list[str] = []
        with batch.block_writers():
            for path in (each for each in older if each.parent == batch.folder and each.suffix == ".json"):
                if not path.exists():
                    write_atomically(path, older[path]())
                    done.append(f"{path} is as in the backup.")
            for table in tables:
                if older and not table.counts.path.exists() and not self._backup_readers(table.folder):
                    table.counts.path.touch()  # It was empty when the backup was made.
                done += self._repair_table(table)
            if older and done:
                salvage.forget_write_offs(tables.runs)
            if relinked := salvage.relink(tables.runs, "run", tables.texts, "id") + salvage.relink(
                tables.decisions, "id", tables.copies, "decision"
            ):
                done.append(f'{format_count(relinked, "record")} of "{batch.name}" found their text again.')
        yield from done
        lost, textless = find_lost_runs(batch), find_lost_texts(batch)
        if lost or textless or done:
            batch.record_salvage(lost, textless)
        if lost:
            yield f'{format_count(len(lost), "run")} of "{batch.name}" could not be recovered.'
        if textless:
            yield f'The text of {format_count(len(textless), "decision")} in "{batch.name}" is lost.'
        for path in map(batch.uploads.path, find_lost_uploads(batch)):
            if path in older:
                with batch.block_writers():
                    batch.uploads.add(older[path]())
                yield f"{path} is as in the backup."
        if erased := batch.reclaim():
            yield (
                f'{format_count(erased, "record")} of an interrupted import into "{batch.name}" were removed.'
            )

    def _repair_small_file(self, path: Path) -> str:
        name = path.relative_to(self._workspace.folder).as_posix()
        # An older list of tokens could undo a revocation.
        older = self._backup.read(name) if self._backup and name != "tokens.json" else b""
        with WriteLock(path.with_suffix(".lock")).held():
            aside = save_damaged_copy(path)
            write_atomically(path, older)
            if is_damaged(path):
                path.unlink()
        outcome = "is as in the backup" if path.exists() else "starts afresh"
        return f"{path} {outcome}. It was kept as {aside.name}."
