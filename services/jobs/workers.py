"""Runs a batch's job: workers take the queued runs through the loop, while one thread saves the results."""

import math
import threading
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from functools import partial
from queue import SimpleQueue

from redraft.loop import StatusNote
from redraft.loop.budget import CANCELLED
from redraft.models import ChatModel, Endpoint, ModelError, connect
from redraft.records import Execution, Round, Run, Stop
from redraft.records.job import RESUMABLE, BatchSettings
from services import model_settings
from services.access.acting import bind_current_person
from services.background import Job
from services.batch_settings import settings_for
from services.critics.release import release_skippers
from services.editing.auto_release import release_passed_runs
from services.jobs.budget import BatchMeter, MeteredModel, stored_budget
from services.jobs.events import apply_events, run_with_journal
from services.jobs.journal import Journal
from services.jobs.plan_approval import publish_steps
from services.workspace import Batch, Workspace
from storage.replies import ReplyFile

_TICK = 0.25
"""Seconds between saves. One write then serves many runs, and the journal covers the gap."""


def run_queue(
    workspace: Workspace,
    batch: Batch,
    settings: BatchSettings | None,
    endpoints: Mapping[str, Endpoint],
    concurrency: int,
    job: Job,
) -> None:
    """Take each run that is queued for the job through the loop, until none is left."""
    _Workers(workspace, batch, settings, endpoints, job).run(concurrency)


class _Workers:
    def __init__(
        self,
        workspace: Workspace,
        batch: Batch,
        settings: BatchSettings | None,
        endpoints: Mapping[str, Endpoint],
        job: Job,
    ) -> None:
        self._job = job
        self._halted = False
        self._waits: list[str] = []
        self._waits_lock = threading.Lock()
        budget = stored_budget(batch)
        self._meter = budget and BatchMeter(batch, budget, model_settings.load_prices(workspace))
        self._workspace = workspace
        self._batch = batch
        self._settings = settings
        self._models = {each.model: self._connect(each) for each in endpoints.values()}
        self._open: set[str] = set()
        self._waiting: SimpleQueue[Run | None] = SimpleQueue()
        self._events: SimpleQueue[tuple[str, Execution | Round | Stop | None]] = SimpleQueue()
        self._idle = threading.Event()

    def run(self, concurrency: int) -> None:
        # Daemons, not an executor, which would make an exit wait for a slow model.
        threads = [
            threading.Thread(target=bind_current_person(self._work), daemon=True) for _ in range(concurrency)
        ]
        for thread in threads:
            thread.start()
        try:
            while self._poll_queue():
                self._idle.wait(_TICK)
                self._idle.clear()
                self._save()
        except Exception:
            self._job.cancelled.set()  # Nothing could be saved, so nothing more should be paid for.
            raise
        finally:
            for _ in threads:
                self._waiting.put(None)
            for thread in threads:
                thread.join()

    def _poll_queue(self) -> bool:
        """Take on newly queued runs, and return whether there is anything left to do."""
        if queue := self._job.take_queue():
            self._enqueue([run_id for run_id in dict.fromkeys(queue) if run_id not in self._open])
        return bool(queue or self._open)

    def _enqueue(self, run_ids: list[str]) -> None:
        """Reopen those of the runs that can be resumed, and queue them for the workers."""

        def reopen(run: Run) -> Run:
            if (run.stop and run.stop.reason) not in RESUMABLE:
                return run
            reopened.append(run)
            return run.model_copy(update={"stop": None})

        reopened: list[Run] = []
        self._batch.update_many(dict.fromkeys(run_ids, reopen))
        for run in reopened:
            self._open.add(run.id)
            self._waiting.put(run)

    def _save(self) -> None:
        by_run: dict[str, list[Execution | Round | Stop]] = defaultdict(list)
        for _ in range(self._events.qsize()):
            run_id, event = self._events.get()
            if event is not None:
                by_run[run_id].append(event)
            if event is None or isinstance(event, Stop):
                self._open.discard(run_id)
        if not by_run:
            return
        changes = {run_id: partial(apply_events, events=events) for run_id, events in by_run.items()}
        # Steps first: once its stop is saved, nothing would come back to a run for them.
        planned = [run_id for run_id, events in by_run.items() if Execution in map(type, events)]
        runs = (changes[run.id](run) for run in map(self._batch.run, planned) if run)
        publish_steps(self._workspace, self._batch.name, runs)
        for run in self._batch.update_many(changes):
            if run.stop and run.stop.reason not in RESUMABLE:
                ReplyFile(self._batch.folder, run.id).remove()
        if not self._open and not self._job.cancelled.is_set():
            release_passed_runs(self._workspace, self._batch)
            release_skippers(self._workspace, self._batch)

    def _work(self) -> None:
        while run := self._waiting.get():
            try:
                with self._meter.hold_room_for_run() if self._meter else nullcontext():
                    self._refine(run)
            except Exception as error:  # The run stays unfinished, and the others go on.
                self._job.fail(error)
                self._events.put((run.id, None))
            self._job.activity.pop(run.id, None)
            if not self._job.activity and self._waiting.empty():
                self._idle.set()

    def _refine(self, run: Run) -> None:
        if self._job.cancelled.is_set():
            self._events.put((run.id, run.stop or CANCELLED))
            return
        if self._halted:  # It stays as it was, for the batch to take up when it is resumed.
            self._events.put((run.id, run.stop))
            return
        journal, declined = Journal(ReplyFile(self._batch.folder, run.id)), threading.Event()
        settings = settings_for(self._workspace, self._settings, run)
        models = {role: self._get_model(name) for role, name in settings.models.items()}
        if self._meter:
            models = {role: MeteredModel(model, self._meter, declined) for role, model in models.items()}

        def is_cancelled() -> bool:
            """Return whether the run must stop. At the budget it does so as if cancelled, and can resume."""
            return self._job.cancelled.is_set() or declined.is_set()

        for event in run_with_journal(run, settings, models, journal, is_cancelled):
            if isinstance(event, StatusNote):
                self._job.activity[run.id] = event.message
                continue
            if isinstance(event, Stop) and self._meter and declined.is_set():
                event = CANCELLED.model_copy(update={"detail": self._meter.refusal, "calls": event.calls})
                self._halt(event.detail, at_budget=True)
            elif isinstance(event, Stop) and event.error_kind:
                said = f"{event.detail} The batch was halted, and can be resumed."
                self._halt(said, lacks_model=event.error_kind == "model")
            self._events.put((run.id, event))

    def _halt(self, why: str | None, **marks: bool) -> None:
        """Start no more runs, and store the `marks` that tell a resume what has to change."""
        self._halted = True
        self._job.update(error=why)
        if found := {name: True for name, holds in marks.items() if holds}:
            with self._batch.job.editing() as state:
                state |= found

    def _get_model(self, name: str) -> ChatModel:
        """Return the named model, connecting to it on first use.

        A run that is imported or sent back may need a model that its batch has no role for.
        """
        if name not in self._models:
            endpoint = model_settings.resolve_endpoint(self._workspace, name)
            self._models.setdefault(name, self._connect(endpoint))
        return self._models[name]

    def _connect(self, endpoint: Endpoint) -> ChatModel:
        return connect(endpoint, sleep=self._sleep, cancelled=self._job.cancelled)

    def _sleep(self, seconds: float) -> None:
        message = f"The model's server is busy. Trying again in {math.ceil(seconds)} s"
        self._show_waits(self._waits.append, message)
        is_cancelled = self._job.cancelled.wait(seconds)
        self._show_waits(self._waits.remove, message)
        if is_cancelled:
            raise ModelError("The run was cancelled while it waited to try a call again.")

    def _show_waits(self, change: Callable[[str], None], message: str) -> None:
        """Change the list of waits, and save the oldest as the job's step, for any process to show."""
        with self._waits_lock:
            change(message)
            if (step := next(iter(self._waits), "")) != self._job.progress.step:
                self._job.update(step=step)
                self._job.save(self._job.progress)
