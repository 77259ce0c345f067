"""A workspace: a folder with a format version, a catalogue of batches and a folder for each."""

import re
import threading
import uuid
from pathlib import Path

from redraft.errors import RedraftError
from storage.batch import Batch
from storage.files import SaveFailed, StateFile, WriteLock, make_folder
from storage.rubrics import RubricLog
from storage.table import Table

FORMAT = 1


class Workspace:
    """Opening writes nothing; the folder is made by the first thing that is stored."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._format = StateFile(folder / "workspace.json")
        self._check_format()
        self.settings = StateFile(folder / "settings.json")
        self.tokens = StateFile(folder / "tokens.json")
        self.rubrics = RubricLog(folder)
        self.catalogue = Table(folder / "catalogue")
        self._lock = WriteLock(folder / "catalogue.lock")
        self._view_lock = threading.RLock()
        self._batches: dict[str, Batch] = {}

    def _check_format(self) -> None:
        if self.folder.exists() and not self.folder.is_dir():
            raise RedraftError(f"{self.folder} is a file. Set REDRAFT_HOME to a folder.")
        found = self._format.read().get("format", FORMAT)
        if found != FORMAT:
            raise RedraftError(
                f"The workspace {self.folder} has format {found}, and this Redraft reads format {FORMAT}. "
                "It was left untouched. Upgrade Redraft, or set REDRAFT_HOME to another folder."
            )

    def create(self) -> None:
        if not self._format.path.exists():
            try:
                make_folder(self.folder)
            except OSError as error:
                raise SaveFailed(error) from error
            with self._format.editing() as state:
                state.setdefault("format", FORMAT)

    def _follow_catalogue(self) -> None:
        with self._view_lock:
            for _, doc in self.catalogue.tail():
                folder = self.folder / "batches" / doc["folder"]
                self._batches[doc["name"]] = Batch(doc["name"], folder, self.rubrics)

    def catalogued(self) -> list[Batch]:
        """Every batch, oldest first, without reading it."""
        self._follow_catalogue()
        return list(self._batches.values())

    def batches(self) -> list[Batch]:
        """The batches that hold runs, oldest first and up to date."""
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
        self.create()
        with self._lock.held():
            self._follow_catalogue()
            if name not in self._batches:
                # A name may hold anything, so it only lends the folder a recognisable prefix.
                slug = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:30] or "batch"
                folder = f"{slug}-{uuid.uuid4().hex[:8]}"
                make_folder(self.folder / "batches" / folder)
                self.catalogue.append([{"name": name, "folder": folder}])
                self._follow_catalogue()
        self._batches[name].refresh()
        return self._batches[name]

    @property
    def version(self) -> tuple[object, ...]:
        """Changes whenever a run or a decision is stored: a key for caches."""
        return tuple((each.folder.name, each.run_version, len(each.ledger.ids)) for each in self.batches())
