"""Runs batches, rubric trials and experiments in the background, one job at a time for each.

A job holds a file lock, and takes orders and reports progress through a small state file. So any process
can start, cancel or watch it, with no daemon.
"""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from redraft.errors import RedraftError
from redraft.records.job import Progress
from services.access.acting import bind_current_person
from storage.files import Doc, StateFile
from storage.job_lock import JobLock

REPORT_EVERY = 0.5
"""The fewest seconds between two writes of a job's progress."""
_RESTART = "Replies so far are kept, so starting again pays only for the rest."
_log = logging.getLogger(__name__)


class Cancelled(RedraftError):
    """The error that stops a job which a person has cancelled. It does not count as a failure."""


class Job:
    """One running job, through which its work reports progress and learns of cancellation."""

    def __init__(self, state: StateFile) -> None:
        self.progress = Progress(running=True)
        self.activity: dict[str, str] = {}
        """What is being done to each item in hand. Only this process knows."""
        self.cancelled = threading.Event()
        self.ended = threading.Event()
        self._state = state
        self._report_due = 0.0

    def is_cancelled(self) -> bool:
        """Return whether any process has asked the job to stop."""
        self._read_orders()
        return self.cancelled.is_set()

    def _read_orders(self) -> Doc:
        """Return the state file's content, and set `cancelled` if it asks for that."""
        if (orders := self._state.read()).get("cancel"):
            self.cancelled.set()
        return orders

    def take_queue(self) -> list[str]:
        """Return the items that were queued since the last call, and note any order to cancel."""
        if not self._read_orders().get("queue"):
            return []
        with self._state.editing() as state:
            return list(state.pop("queue", ()))

    def update(self, **fields: object) -> None:
        """Change fields of the progress. Other processes see them at the next report, or at the end."""
        self.progress = self.progress.model_copy(update=fields)

    def report(self, step: str, done: int, total: int) -> None:
        """Record how far the work has got, and raise Cancelled if it should stop."""
        self.update(step=step, done=done, total=total)
        if time.monotonic() >= self._report_due:
            self._report_due = time.monotonic() + REPORT_EVERY
            self.save(self.progress)
            self._read_orders()
        if self.cancelled.is_set():
            raise Cancelled(f"Cancelled. {_RESTART}")

    def fail(self, error: Exception) -> None:
        """Record the error in a user's words. An unexpected one is logged too."""
        if not isinstance(error, RedraftError):
            _log.error("A background job met an unexpected error.", exc_info=error)
            error = RedraftError(
                f"Redraft met an unexpected {type(error).__name__}. Its log has the details."
            )
        self.update(error=str(error))

    def save(self, progress: Progress) -> None:
        with self._state.editing() as state:
            state["progress"] = progress.plain()


Work = Callable[[Job], None]
_jobs: dict[Path, Job] = {}
"""This process's jobs, by state file. One that could not save how it ended stays, to say why."""


class Runner:
    """A handle that starts, cancels and watches the job of one batch, rubric or experiment."""

    def __init__(self, state: StateFile, lock: JobLock) -> None:
        self.state = state
        self.lock = lock

    @property
    def job(self) -> Job | None:
        """The job, if it is this process's."""
        return _jobs.get(self.state.path)

    def start(self, work: Work, *, queue: Sequence[str] = (), step: str = "") -> bool:
        """Start `work` in a thread, unless a job is running, and return whether it was started.

        Whichever job then runs gets the `queue`.
        """
        job, acquired = Job(self.state), False
        job.update(step=step)
        try:
            with self.state.editing() as state:
                if acquired := self.lock.acquire():
                    state.update(cancel=False, queue=[], progress=job.progress.plain())
                state["queue"] = [*state.get("queue", ()), *queue]
        except RedraftError:
            if acquired:
                self.lock.release()
            raise
        if acquired:
            _jobs[self.state.path] = job
            # A daemon, since an exit must not wait for a slow model, and is as safe as a crash.
            threading.Thread(target=bind_current_person(self._run), args=(work, job), daemon=True).start()
        return acquired

    def cancel(self) -> None:
        """Ask the job to stop. Calls that are under way finish and are saved."""
        with self.state.editing() as state:
            state["cancel"] = True
            if job := self.job:  # Another process's job reads the order a moment later.
                job.cancelled.set()

    def wait(self, timeout: float | None = None) -> bool:
        """Wait for this process's job, and return whether it has ended."""
        job = self.job
        return job is None or job.ended.wait(timeout)

    def progress(self) -> Progress:
        """Return how far the job has got, or how the last one ended."""
        running = self.lock.is_held()
        job, state = self.job, self.state.read()
        progress = job.progress if job else _stored_progress(state)
        if progress.running and not (job or running or self.lock.is_held()):
            return Progress(error=f"It was cut off. {_RESTART}")
        return progress.model_copy(
            update={"running": running, "cancelling": running and bool(state.get("cancel"))}
        )

    def _run(self, work: Work, job: Job) -> None:
        try:
            while True:
                failed = not _attempt(work, job)
                job.save(job.progress.model_copy(update={"running": False}))
                # Under the file's lock, so that an item queued now finds either this job or none.
                with self.state.editing() as state:
                    if failed or not state.get("queue"):
                        del _jobs[self.state.path]
                        self.lock.release()
                        return
        except RedraftError as error:
            if self.job is job:
                job.update(error=job.progress.error or str(error))
                self.lock.release()
        finally:
            job.ended.set()


def _attempt(work: Work, job: Job) -> bool:
    """Do the work, and return whether it got to its end."""
    try:
        work(job)
    except Cancelled as stop:
        job.update(note=str(stop))
    except Exception as error:
        job.fail(error)
    else:
        return True
    return False


def _stored_progress(state: Doc) -> Progress:
    if "progress" in state:
        return Progress.model_validate(state["progress"])
    # Format 1 kept the last error under another key for each kind of job.
    return Progress(error=state.get("halted") or state.get("error") or state.get("work", {}).get("error"))
