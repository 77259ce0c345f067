"""What a running job keeps in its batch's folder, besides its state."""

from pathlib import Path

from filelock import FileLock, Timeout
from tinydb import TinyDB

from redraft.records import content_id
from storage.files import AtomicStorage, Doc, SaveFailed, WriteLock, make_folder, open_db


class JobLock:
    """Held for as long as a job runs. The system frees it when the process dies."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "running.lock"
        # Looking at the lock takes it for a moment, which must not turn a starting job away.
        self._turn = WriteLock(folder / "running-turn.lock")
        self._held: FileLock | None = None

    def acquire(self) -> bool:
        with self._turn.held():
            lock = self._take()
            self._held = lock or self._held
            return lock is not None

    def release(self) -> None:
        lock, self._held = self._held, None
        if lock:
            lock.release()

    def taken(self) -> bool:
        with self._turn.held():
            if lock := self._take():
                lock.release()
            return lock is None

    def _take(self) -> FileLock | None:
        lock = FileLock(self._path, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return None
        return lock


class ReplyFile:
    """One unfinished run's model replies. A file each, so that no run waits for another's write.

    Only the holder of the job lock uses it.
    """

    def __init__(self, folder: Path, run_id: str) -> None:
        self._path = folder / "replies" / f"{content_id(run_id)}.json"

    def read(self) -> list[Doc]:
        return [dict(doc) for doc in open_db(self._path).all()]

    def write(self, docs: list[Doc]) -> None:
        table = {str(number): doc for number, doc in enumerate(docs, 1)}
        try:
            make_folder(self._path.parent)
            AtomicStorage(self._path).write({TinyDB.default_table_name: table})
        except OSError as error:
            raise SaveFailed(error) from error

    def remove(self) -> None:
        self._path.unlink(missing_ok=True)
