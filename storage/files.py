"""Writes that are whole or absent, and the lock that orders them."""

import json
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock
from tinydb import TinyDB
from tinydb.storages import Storage

from redraft.errors import RedraftError

Doc = dict[str, Any]
T = TypeVar("T")


class DamagedFile(RedraftError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is damaged and was left as it is. Run `redraft doctor` for what to do.")
        self.path = path


class SaveFailed(RedraftError):
    def __init__(self, error: OSError) -> None:
        super().__init__(
            f"Could not save to the workspace: {error.strerror or error}. "
            "Check that its disk has room and its folder can be written to, then try again."
        )


def _patiently(action: Callable[[], T]) -> T:
    """Windows refuses a rename while a reader has the file open, and a read during the rename."""
    for attempt in range(1, 40):
        try:
            return action()
        except PermissionError:
            if os.name != "nt":
                raise
            time.sleep(0.005 * attempt)
    return action()


def sync_folder(folder: Path) -> None:
    if os.name == "nt":  # A folder cannot be opened there.
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def make_folder(folder: Path) -> None:
    """Syncs the parent too, or a power cut could lose the folder with its acknowledged files."""
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        sync_folder(folder.parent)


class AtomicStorage(Storage):
    """TinyDB's own storage rewrites its file in place, so a crash or a second writer destroys it."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def read(self) -> dict[str, Doc] | None:
        try:
            tables = json.loads(_patiently(self._path.read_bytes))
        except FileNotFoundError:
            return None
        except ValueError as error:
            raise DamagedFile(self._path) from error
        if not isinstance(tables, dict) or not isinstance(tables.get(TinyDB.default_table_name), dict):
            raise DamagedFile(self._path)
        return tables

    def write(self, data: dict[str, Doc]) -> None:
        # One name is enough, since writers hold the lock. ASCII opens under any locale's default encoding.
        temporary = self._path.with_suffix(".tmp")
        with temporary.open("wb") as file:
            file.write(json.dumps(data, separators=(",", ":"), allow_nan=False).encode("ascii"))
            file.flush()
            os.fsync(file.fileno())
        _patiently(lambda: temporary.replace(self._path))
        sync_folder(self._path.parent)


def open_db(path: Path) -> TinyDB:
    """Always afresh: a kept handle would remember a stale next id."""
    return TinyDB(path, storage=AtomicStorage)


class WriteLock:
    """Excludes other threads and processes, and reports a failed write in the user's terms."""

    def __init__(self, path: Path) -> None:
        self._path = path
        # Threads queue here, so that only one of them polls the file lock.
        self._threads = threading.Lock()

    @contextmanager
    def held(self) -> Iterator[None]:
        try:
            with self._threads, FileLock(self._path).acquire(poll_interval=0.002):
                yield
        except OSError as error:
            raise SaveFailed(error) from error


class StateFile:
    """One small rewritable document, for what is not history."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = WriteLock(path.with_suffix(".lock"))

    def read(self) -> Doc:
        docs = open_db(self.path).all()
        return dict(docs[0]) if docs else {}

    @contextmanager
    def editing(self) -> Iterator[Doc]:
        with self._lock.held():
            doc = self.read()
            yield doc
            AtomicStorage(self.path).write({TinyDB.default_table_name: {"1": doc}})
