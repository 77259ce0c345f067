"""The lock that a running job holds."""

from pathlib import Path

from filelock import FileLock, Timeout

from redraft.errors import RedraftError
from storage.files import (
    Guard,
    WriteLock,
    no_guard,
)


class JobLock:
    """A lock that is held for as long as a job runs. The system frees it when the process dies."""

    def __init__(self, folder: Path, guard: Guard = no_guard, name: str = "running") -> None:
        self._path = folder / f"{name}.lock"
        # Looking at the lock takes it for a moment, which must not turn a starting job away.
        self._turn = WriteLock(folder / f"{name}-turn.lock", guard)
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

    def is_held(self) -> bool:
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
