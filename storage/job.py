"""Provides a running job's lock, and the files of its saved model replies."""

from pathlib import Path

from filelock import FileLock, Timeout

from redraft.errors import RedraftError
from redraft.records import content_id
from storage.files import (
    DamagedFile,
    Doc,
    Guard,
    SaveFailed,
    WriteLock,
    is_damaged,
    keep_aside,
    make_folder,
    read_docs,
    unguarded,
    write_docs,
)


class JobLock:
    """A lock that is held for as long as a job runs. The system frees it when the process dies."""

    def __init__(self, folder: Path, guard: Guard = unguarded) -> None:
        self._path = folder / "running.lock"
        # Looking at the lock takes it for a moment, which must not turn a starting job away.
        self._turn = WriteLock(folder / "running-turn.lock", guard)
        self._held: FileLock | None = None

    def acquire(self) -> bool:
        with self._turn.held():
            lock = self._try_lock()
            self._held = lock or self._held
            return lock is not None

    def release(self) -> None:
        lock, self._held = self._held, None
        if lock:
            lock.release()

    def taken(self) -> bool:
        """Return whether any process holds the lock."""
        try:
            with self._turn.held():
                if lock := self._try_lock():
                    lock.release()
                return lock is None
        except RedraftError:  # The folder is read-only or deleted, so no other job can be writing there.
            return self._held is not None

    def _try_lock(self) -> FileLock | None:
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
        self._damaged = False

    def read(self) -> list[Doc]:
        try:
            return [dict(doc) for doc in read_docs(self._path).values()]
        except DamagedFile:  # The calls are made again.
            self._damaged = True
            return []

    def write(self, docs: list[Doc]) -> None:
        try:
            make_folder(self._path.parent)
            if self._damaged and is_damaged(self._path):
                keep_aside(self._path)
            write_docs(self._path, dict(enumerate(docs, 1)))
        except OSError as error:
            raise SaveFailed(error) from error

    def remove(self) -> None:
        self._path.unlink(missing_ok=True)
