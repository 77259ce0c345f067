"""Runs an experiment's arms one after another, each as an ordinary batch, in a background thread."""

import logging
import threading
import time
from pathlib import Path

from redraft.errors import RedraftError
from redraft.exchange.run_format import RunEntry
from redraft.records.experiment import Arm, Experiment, Standing
from redraft.records.job import RESUMABLE
from services import jobs
from services.access.acting import on_behalf, require
from services.experiments.arms import opening
from services.experiments.plan import Planned, check_free
from services.experiments.records import experiment_named, save
from services.jobs.submit import store_tasks
from services.workspace import Workspace, batch_named
from storage.experiments import ExperimentFolder, experiment_folder

_TICK = 0.1
_drivers: dict[Path, threading.Thread] = {}
_log = logging.getLogger(__name__)


def start(workspace: Workspace, planned: Planned) -> None:
    """The first thing that stores or spends anything."""
    require("admin")
    experiment = planned.experiment
    check_free(workspace, experiment)
    single = experiment.arms[0]
    # Tasks first: a record never names tasks that are not there.
    store_tasks(workspace, single.batch, planned.tasks, single.settings)
    save(workspace, experiment)
    resume(workspace, experiment.name)


def resume(workspace: Workspace, name: str) -> None:
    """Takes up whatever is unfinished, cancelled or failed. Nothing is paid for twice."""
    require("admin")
    experiment, folder = experiment_named(workspace, name), experiment_folder(workspace, name)
    if not folder.lock.acquire():
        raise RedraftError(f'The experiment "{name}" is already running. Wait for it, or cancel it.')
    try:
        with folder.state.editing() as state:
            state.update(cancel=False, error=None)
    except RedraftError:
        folder.lock.release()
        raise
    driver = threading.Thread(target=on_behalf(_drive), args=(workspace, experiment, folder), daemon=True)
    _drivers[folder.folder] = driver
    driver.start()


def cancel(workspace: Workspace, name: str) -> None:
    """Calls that are under way finish and are saved; no other is made."""
    require("admin")
    experiment = experiment_named(workspace, name)
    with experiment_folder(workspace, name).state.editing() as state:
        state["cancel"] = True
    for arm in experiment.arms:
        if (batch := workspace.batch(arm.batch)) and batch.runs and batch.job_lock.taken():
            jobs.cancel(workspace, arm.batch)


def wait(workspace: Workspace, name: str, timeout: float | None = None) -> bool:
    """True once this process is not running the experiment."""
    if driver := _drivers.get(experiment_folder(workspace, name).folder):
        driver.join(timeout)
    return not (driver and driver.is_alive())


def standing(workspace: Workspace, name: str) -> Standing:
    experiment, folder = experiment_named(workspace, name), experiment_folder(workspace, name)
    running = folder.lock.taken()
    state = folder.state.read()
    return Standing(
        finished={arm.kind: _finished(workspace, arm) for arm in experiment.arms},
        tasks=experiment.tasks,
        running=running,
        cancelling=running and bool(state.get("cancel")),
        error=state.get("error"),
    )


def _finished(workspace: Workspace, arm: Arm) -> int:
    batch = workspace.batch(arm.batch)
    return sum(run.stop_reason not in RESUMABLE for run in batch.runs.copy().values()) if batch else 0


def _drive(workspace: Workspace, experiment: Experiment, folder: ExperimentFolder) -> None:
    problem = None
    try:
        for arm in experiment.arms:
            if folder.state.read().get("cancel"):
                break
            if _finished(workspace, arm) >= experiment.tasks or not _enrol(workspace, experiment, arm):
                continue
            _run(workspace, arm, folder)
            progress = jobs.progress(workspace, arm.batch)
            problem = f"{arm.title}: {progress.error}" if progress.error else problem
            # Halted, as by a refused key, or cancelled as a batch. A few failed runs stop nothing.
            if None in progress.stops or "cancelled" in progress.stops:
                break
    except RedraftError as error:
        problem = str(error)
    except Exception as error:
        _log.exception("An experiment met an unexpected error.")
        problem = f"Redraft met an unexpected {type(error).__name__}. Its log has the details."
    try:
        with folder.state.editing() as state:
            state["error"] = problem
    finally:
        folder.lock.release()


def _enrol(workspace: Workspace, experiment: Experiment, arm: Arm) -> bool:
    """Stores the arm's runs that can start by now. False if it still has none."""
    batch = workspace.batch(arm.batch)
    known = set(batch.runs) if batch else set()
    baseline = experiment.arm(arm.design.baseline)
    source = workspace.batch(baseline.batch) if baseline else None
    runs = (source.run(run_id) for run_id in list(source.runs) if run_id not in known) if source else ()
    entries = [RunEntry(opened) for run in runs if run and (opened := opening(arm.kind, run))]
    if entries:
        store_tasks(workspace, arm.batch, entries, arm.settings)
    return bool(known or entries)


def _run(workspace: Workspace, arm: Arm, folder: ExperimentFolder) -> None:
    jobs.resume(workspace, arm.batch)
    lock, told = batch_named(workspace, arm.batch).job_lock, False
    while lock.taken():
        # An order that came just as the batch started would otherwise be lost.
        if not told and folder.state.read().get("cancel"):
            jobs.cancel(workspace, arm.batch)
            told = True
        time.sleep(_TICK)
