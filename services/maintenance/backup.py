"""Backs up a workspace that is in use, and restores one. Either is done completely or not at all."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from redraft.errors import RedraftError
from services.access.acting import require
from services.maintenance.doctor import Health, examine
from services.workspace import Workspace
from storage import archive
from storage.catalogue import BatchDeleted
from storage.files import make_folder, sync_folder


def back_up(workspace: Workspace, target: Path) -> Health:
    """Write a backup, and return the health found by unpacking it and reading all of it.

    Damage is copied as it is.
    """
    require("admin")
    if not workspace.exists:
        raise RedraftError(f"There is no workspace at {workspace.folder}. Set REDRAFT_HOME to yours.")
    if target.exists():
        raise RedraftError(f"{target} is already there, and a backup replaces nothing. Choose another name.")
    if target.resolve().is_relative_to(workspace.folder.resolve()):
        raise RedraftError(f"{target} is inside the workspace, and would be lost with it. Put it elsewhere.")
    with _scratch_folder(target, "backed up") as scratch:
        written, unpacked = scratch / "backup.zip", scratch / "workspace"
        written.touch(mode=0o600)
        _write_archive(workspace, written)
        unpacked.mkdir()
        with archive.open_archive(written) as backup:
            backup.unpack(unpacked, durably=False)
        health = examine(Workspace(unpacked), shown_as=workspace.folder)
        written.replace(target)
    return health


def _write_archive(workspace: Workspace, path: Path) -> None:
    workspace.catalogue.refresh()
    deleted = len(workspace.catalogue.deleted)
    with path.open("wb") as file, suppress(BatchDeleted):
        archive.write(workspace, file)
    workspace.catalogue.refresh()
    if len(workspace.catalogue.deleted) > deleted:  # The archive holds half of a batch that has just gone.
        _write_archive(workspace, path)


def restore(source: Path, home: Path) -> Health:
    """Restore a backup into `home`, and return its health.

    Everything is unpacked and read beside `home`, and then put in place by one rename.
    """
    require("admin")
    home = home.resolve()
    if home.exists() and (not home.is_dir() or any(home.iterdir())):
        raise RedraftError(
            f"{home} is not empty, and a restore replaces nothing. "
            "Move it away, or set REDRAFT_HOME to a new folder."
        )
    if home.is_mount():
        raise RedraftError(f"{home} is a mount point. Set REDRAFT_HOME to a new folder inside it.")
    with archive.open_archive(source) as backup, _scratch_folder(home, "restored") as scratch:
        unpacked = scratch / "workspace"
        unpacked.mkdir(mode=0o700)
        backup.unpack(unpacked, durably=True)
        try:
            workspace = Workspace(unpacked)
        except RedraftError as error:
            raise RedraftError(
                f"{source} is of a newer format than this Redraft reads. Upgrade it."
            ) from error
        workspace.finish_deleting()
        health = examine(workspace, shown_as=home)
        if home.exists():
            home.rmdir()
        unpacked.rename(home)
    return health


@contextmanager
def _scratch_folder(target: Path, done: str) -> Iterator[Path]:
    """Yield a private folder on the target's disk, so that a rename can put the result in place."""
    try:
        make_folder(target.absolute().parent)
        with tempfile.TemporaryDirectory(prefix=".redraft-partial-", dir=target.parent) as scratch:
            yield Path(scratch)
        sync_folder(target.parent)
    except OSError as error:
        raise RedraftError(
            f"Nothing was {done}: {error.strerror or error} ({error.filename or target}). "
            "Check that the disk has room, and that the folders can be read and written."
        ) from error
