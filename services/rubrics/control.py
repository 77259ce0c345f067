"""Proposals and replays in the background. Pages start them and read their state, and call no model."""

import logging
import threading
import time
from collections.abc import Callable

from redraft.errors import RedraftError
from redraft.records.versions import Method, Work
from services.access.acting import on_behalf, require
from services.rubrics import trials, versions
from services.rubrics.judging import is_paid
from services.rubrics.trials import Report, Trial
from services.workspace import Workspace

_TICK = 0.5
_log = logging.getLogger(__name__)


class _Cancelled(RedraftError):
    """What a person asked for, so no failure."""


def start_proposal(workspace: Workspace, trial: Trial, method: Method, by: str) -> None:
    """The replay follows at once where it is free. Otherwise it waits for a person to see its cost."""
    require("admin", by)

    def task(report: Report) -> Work:
        version = trials.propose(workspace, trial, method, by, report)
        if version == versions.history(workspace, trial.name).current:
            return Work(
                note="Nothing agrees with these labels better than the version in use. No change is proposed."
            )
        if method == "refit" and not is_paid(trial.critic):
            trials.replay(workspace, trial, version.id, by, report)
        return Work(candidate=version.id)

    _start(workspace, trial.name, by, task)


def start_replay(workspace: Workspace, trial: Trial, version: str, by: str) -> None:
    require("admin", by)

    def task(report: Report) -> Work:
        return Work(candidate=trials.replay(workspace, trial, version, by, report).candidate)

    _start(workspace, trial.name, by, task)


def progress(workspace: Workspace, name: str) -> Work:
    state = workspace.rubrics.job(name)
    if state.read().get("work", {}).get("running") and workspace.rubrics.job_lock(name).taken():
        return Work.model_validate(state.read()["work"])
    work = Work.model_validate(state.read().get("work", {}))
    return (
        Work(error="The work was cut off. Start it again: replies so far are kept.") if work.running else work
    )


def cancel(workspace: Workspace, name: str) -> None:
    require("admin")
    if progress(workspace, name).running:
        with workspace.rubrics.job(name).editing() as state:
            state["cancel"] = True


def _start(workspace: Workspace, name: str, by: str, task: Callable[[Report], Work]) -> None:
    versions.person(by)
    versions.history(workspace, name)
    workspace.create()
    file, lock, due, cancelled = workspace.rubrics.job(name), workspace.rubrics.job_lock(name), 0.0, False
    if not lock.acquire():
        raise RedraftError(f"A proposal or replay of {name} is under way. Wait for it, or cancel it.")

    def report(step: str, done: int, total: int) -> None:
        nonlocal due, cancelled
        if time.monotonic() >= due:
            due = time.monotonic() + _TICK
            with file.editing() as state:
                state["work"] = Work(step=step, done=done, total=total, running=True).plain()
                cancelled = state.get("cancel", False)
        if cancelled:
            raise _Cancelled("Cancelled. Replies so far are kept, so starting again pays only for the rest.")

    def run() -> None:
        try:
            outcome = _outcome(task, report)
            with file.editing() as state:
                state["work"] = outcome.plain()
        finally:
            lock.release()

    try:
        with file.editing() as state:
            state.update(work=Work(step="Reading the labels", running=True).plain(), cancel=False)
    except RedraftError:
        lock.release()
        raise
    threading.Thread(target=on_behalf(run), daemon=True).start()


def _outcome(task: Callable[[Report], Work], report: Report) -> Work:
    try:
        return task(report)
    except _Cancelled as stop:
        return Work(note=str(stop))
    except RedraftError as error:
        return Work(error=str(error))
    except Exception as error:
        _log.exception("Work on a rubric met an unexpected error.")
        return Work(error=f"Redraft met an unexpected {type(error).__name__}. Its log has the details.")
