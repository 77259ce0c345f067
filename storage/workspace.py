"""Manages a workspace: a folder with a format version, a catalogue of batches and a folder for each."""

import re
import shutil
import threading
import uuid
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from redraft.records.tags import Tags
from storage import upgrade
from storage.batch import Batch, FolderMissing
from storage.batch_tables import Tables
from storage.catalogue import BatchDeleted, Catalogue, Tombstone, name_file
from storage.files import StateFile, WriteLock, is_damaged, make_folder, sync_folder, write_docs
from storage.format import FormatVersion
from storage.live import Live
from storage.rubrics import RubricLog
from storage.segment import cached_segment


class Workspace:
    """One workspace's batches, rubrics and settings.

    Opening writes nothing; the folder is made, or upgraded, by the first thing that is stored.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.format = FormatVersion(folder, self._convert)
        self.settings = StateFile(folder / "settings.json", "empty")
        self.tokens = StateFile(folder / "tokens.json")
        self.tags = StateFile(folder / "tags.json", "empty")
        self._tags_read: tuple[object, Tags] = None, Tags()
        self.live = Live(folder)
        self.rubrics = RubricLog(folder, self.format.is_current)
        self.catalogue = Catalogue(folder, self.format.is_current)
        self._removing = WriteLock(folder / "removing.lock")
        self._view_lock = threading.RLock()
        self._batches: dict[str, Batch] = {}
        self._opened: dict[str, Batch] = {}
        """The same batches, by folder."""
        self._listed: dict[str, str] = {}

    @property
    def exists(self) -> bool:
        return bool(self.catalogued() or self.state_files())

    def create(self) -> None:
        """Make the workspace ready to be written to."""
        self.format.upgrade()

    def _convert(self) -> None:
        for log in (self.catalogue, self.rubrics):
            with log.lock.held():
                upgrade.upgrade_table(log.table)
        for batch in self.catalogued():
            with suppress(BatchDeleted, FolderMissing):
                upgrade.upgrade_batch(batch)
        for path in self.state_files():
            upgrade.upgrade_state_file(path)

    def _follow_catalogue(self) -> None:
        with self._view_lock:
            self.catalogue.refresh()
            if (listed := self.catalogue.folders) is not self._listed:
                known = self._opened
                self._batches = {name: known.get(at) or self._open(name, at) for name, at in listed.items()}
                self._opened = dict(zip(listed.values(), self._batches.values(), strict=True))
                self._listed = listed

    def _open(self, name: str, folder: str) -> Batch:
        guard = partial(self.catalogue.check, folder)
        return Batch(name, self.folder / "batches" / folder, self.rubrics, self.format, guard, self.read_tags)

    def read_tags(self) -> Tags:
        """Return the tags. Every decision with a note asks, so the file is read only once it has changed."""
        try:
            found = self.tags.path.stat()
        except OSError:
            return Tags()
        if (stamp := (found.st_ino, found.st_mtime_ns, found.st_size)) != self._tags_read[0]:
            self._tags_read = stamp, Tags.model_validate(self.tags.read())
        return self._tags_read[1]

    def catalogued(self) -> list[Batch]:
        """Return every batch, oldest first, without reading it."""
        self._follow_catalogue()
        return list(self._batches.values())

    def batches(self) -> list[Batch]:
        """Return the batches that hold runs, oldest first and up to date."""
        batches = self.catalogued()
        for batch in batches:
            batch.refresh()
        return [batch for batch in batches if batch.runs]

    def batch_names(self) -> list[str]:
        return [batch.name for batch in self.batches()]

    def batch(self, name: str) -> Batch | None:
        self._follow_catalogue()
        if batch := self._batches.get(name):
            batch.refresh()
        return batch

    def ensure_batch(self, name: str) -> Batch:
        return self.ensure_batches([name])[0]

    def ensure_batches(self, names: Sequence[str]) -> list[Batch]:
        """Return the batches, up to date. Those that are new enter the catalogue together."""
        self.create()
        self.finish_deleting()
        with self.catalogue.lock.held():
            self._follow_catalogue()
            new = {name: self._make_folder(name) for name in names if name not in self._batches}
            self.catalogue.table.append({"name": name, "folder": folder} for name, folder in new.items())
            self._follow_catalogue()
            batches = [self._batches[name] for name in names]
        for batch in batches:
            batch.refresh()
        return batches

    def _make_folder(self, name: str) -> str:
        # A name may hold anything, so it only lends the folder a recognisable prefix.
        slug = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:30] or "batch"
        folder = self.folder / "batches" / f"{slug}-{uuid.uuid4().hex[:8]}"
        make_folder(folder)
        for table in Tables._fields:  # So that the loss of a whole table leaves a trace.
            (folder / f"{table}.count").touch()
        write_docs(name_file(folder).path, {1: {"name": name}})
        return folder.name

    def record_deletion(self, tombstone: Tombstone) -> None:
        """Record a deletion, which hides its batches from every process.

        `finish_deleting` removes their files.
        """
        self.create()
        with self.catalogue.lock.held():
            self.catalogue.table.append([{"deleted": tombstone.plain()}])
        self._follow_catalogue()

    def finish_deleting(self) -> None:
        """Carry out every recorded deletion. Each step can be repeated, so a crash only delays it."""
        if not (self.catalogue.unfinished() or self.leftover_folders()):
            return
        self.create()
        with self._removing.held():
            unfinished = self.catalogue.unfinished()
            for tombstone in unfinished:
                for name in tombstone.batches.values():
                    self.live.spans.forget(name)
                for name in tombstone.experiments:
                    _remove_folder(self.folder / "experiments", name)
                if tombstone.versions:
                    self.rubrics.erase_versions(tombstone.versions)
            for folder in self.leftover_folders():
                _remove_folder(folder.parent, folder.name)
            cached_segment.cache_clear()
            with self.catalogue.lock.held():
                self.catalogue.table.append({"finished": each.id} for each in unfinished)

    def leftover_folders(self) -> list[Path]:
        """Return the folders of deleted batches that are still there."""
        folders = (self.folder / "batches" / name for name in list(self.catalogue.deleted))
        return [folder for folder in folders if folder.exists()]

    def state_files(self) -> list[Path]:
        """Return every small rewritable file, found by its place so that a new kind is never left out."""
        folders = [self.folder, *(each.folder for each in self.catalogued())]
        folders += [*self.folder.glob("experiments/*/"), *self.folder.glob("rubric-jobs/*/")]
        return [path for folder in folders for path in sorted(folder.glob("*.json"))]

    def damaged_files(self) -> list[Path]:
        """Return what is known to be damaged, without reading any more of the tables."""
        return [
            *self.catalogue.table.damaged_files(),
            *self.rubrics.table.damaged_files(),
            *(path for batch in self.catalogued() for path in batch.damaged_files()),
            *filter(is_damaged, self.state_files()),
        ]

    @property
    def version(self) -> tuple[object, ...]:
        """A key for caches, which changes whenever a run, a decision or a price is stored."""
        prices = repr(self.settings.read().get("models", {}).get("prices"))
        return prices, tuple(
            (each.folder.name, each.run_version, each.ledger.version, each.audit_version)
            for each in self.batches()
        )


def _remove_folder(parent: Path, name: str) -> None:
    # Found by listing, so that no record can name a folder outside the workspace.
    for folder in (each for each in parent.glob("*/") if each.name == name):
        # A write that began before the tombstone ends first. Later ones are refused inside their lock.
        for lock in folder.glob("*.lock"):
            if lock.stem != "running":
                with WriteLock(lock).held():
                    pass
        with suppress(FileNotFoundError):
            shutil.rmtree(folder)
        sync_folder(parent)
