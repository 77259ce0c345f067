"""Records which folder holds which batch, and which batches have been deleted."""

import threading
from collections.abc import Callable
from pathlib import Path

from redraft.errors import RedraftError
from redraft.records import Record
from storage.files import Doc, StateFile, WriteLock
from storage.table import Address, Table


class Tombstone(Record):
    """A record of all that one deletion removes, so that any process can finish it."""

    id: str
    batches: dict[str, str]
    """Each batch's name, by folder."""
    experiments: tuple[str, ...] = ()
    versions: tuple[str, ...] = ()
    by: str
    time: str


class BatchDeleted(RedraftError):
    def __init__(self, name: str, tombstone: Tombstone) -> None:
        super().__init__(
            f'The batch "{name}" was deleted by {tombstone.by} on {tombstone.time[:10]}, '
            "so nothing can be read from it or saved to it. Choose another batch."
        )


def name_file(folder: Path) -> StateFile:
    """Return the file in which a batch repeats its name. It is read only when the catalogue is damaged."""
    return StateFile(folder / "batch.json", "empty")


def _validate_entry(doc: Doc) -> object:
    if "deleted" in doc:
        return Tombstone.model_validate(doc["deleted"])
    return doc.get("finished") or (doc["name"], doc["folder"])


class Catalogue:
    """The workspace's list of batches and deletions."""

    def __init__(self, workspace: Path, counted: Callable[[], bool]) -> None:
        self.table = Table(workspace / "catalogue", _validate_entry, counted)
        self.lock = WriteLock(workspace / "catalogue.lock")
        self.folders: dict[str, str] = {}
        """Each batch's folder, by name, oldest first. Replaced, never changed, so readers need no lock."""
        self.deleted: dict[str, Tombstone] = {}
        """Each deleted batch's tombstone, by folder."""
        self._unfinished: dict[str, Tombstone] = {}
        self._batches = workspace / "batches"
        self._view_lock = threading.Lock()

    def refresh(self) -> None:
        with self._view_lock:
            damaged = len(self.table.damaged)
            self.table.follow(self._apply_record)
            if len(self.table.damaged) > damaged:
                self.folders = self.folders | self.find_unlisted()

    def _apply_record(self, _: Address, doc: Doc) -> None:
        if "deleted" in doc:
            tombstone = Tombstone.model_validate(doc["deleted"])
            self._unfinished[tombstone.id] = tombstone
            self.deleted |= dict.fromkeys(tombstone.batches, tombstone)
            self.folders = {name: each for name, each in self.folders.items() if each not in self.deleted}
        elif "finished" in doc:
            self._unfinished.pop(doc["finished"], None)
        else:
            self.folders = self.folders | {doc["name"]: doc["folder"]}

    def find_unlisted(self) -> dict[str, str]:
        """Return the folders that have runs and no entry, each under a batch name that is free."""
        found: dict[str, str] = {}
        known = {*self.folders.values(), *self.deleted}
        for folder in sorted(each.parent for each in self._batches.glob("*/texts")):
            if folder.name not in known:
                name = name_file(folder).read().get("name", folder.name)
                found[folder.name if name in self.folders or name in found else name] = folder.name
        return found

    def unfinished(self) -> list[Tombstone]:
        """Return the deletions whose files may not all have been removed yet."""
        self.refresh()
        return list(self._unfinished.values())

    def deletion_error(self, name: str) -> BatchDeleted | None:
        """Return the error to raise if a batch of this name was deleted, or else None."""
        tombstones = reversed(list(self.deleted.values()))
        return next((BatchDeleted(name, each) for each in tombstones if name in each.batches.values()), None)

    def check(self, folder: str) -> None:
        """Raise BatchDeleted if the folder's batch has been deleted."""
        self.refresh()
        if tombstone := self.deleted.get(folder):
            raise BatchDeleted(tombstone.batches[folder], tombstone)
