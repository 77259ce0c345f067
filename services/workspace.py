"""Opens this process's workspace, and looks up its batches."""

import os
import threading
from pathlib import Path

from platformdirs import user_data_path

from redraft.errors import RedraftError
from storage.batch import Batch, FolderMissing
from storage.workspace import Workspace

__all__ = ["Batch", "Workspace", "batch_named", "chosen_batches", "current", "home"]

_open: dict[Path, Workspace] = {}
_opening = threading.Lock()


def home() -> Path:
    chosen = os.environ.get("REDRAFT_HOME")
    return Path(chosen).expanduser().absolute() if chosen else user_data_path("redraft", appauthor=False)


def current() -> Workspace:
    """Return the workspace. Each process has one, shared by every page, route and job."""
    folder = home()
    with _opening:
        if folder not in _open:
            _open[folder] = Workspace(folder)
        return _open[folder]


def batch_named(workspace: Workspace, name: str) -> Batch:
    """Return the batch, or raise an error that says why it is missing or has no runs."""
    batch = workspace.batch(name)
    if batch is None and (deleted := workspace.catalogue.deletion_error(name)):
        raise deleted
    if batch and not batch.runs and not batch.folder.is_dir():
        raise FolderMissing(name, batch.folder)
    if batch and not batch.runs and (damaged := batch.damaged_files()):
        raise RedraftError(f'No run of "{name}" can be read: {damaged[0]} is damaged. Run `redraft doctor`.')
    if batch is None or not batch.runs:
        names = ", ".join(f'"{each}"' for each in workspace.batch_names())
        remedy = f"Choose one of {names}." if names else "Run or import a file first."
        raise RedraftError(f'There is no batch "{name}". {remedy}')
    return batch


def chosen_batches(workspace: Workspace, name: str | None) -> list[Batch]:
    """Return the named batch, or all of them."""
    return workspace.batches() if name is None else [batch_named(workspace, name)]
