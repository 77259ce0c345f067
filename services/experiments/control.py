"""Runs an experiment's arms one after another, each as an ordinary batch, in a background thread."""

import time
from functools import partial

from redraft.errors import RedraftError
from redraft.exchange.run_format import RunEntry
from redraft.records.experiment import Arm, Experiment, ExperimentProgress
from redraft.records.job import RESUMABLE
from services import jobs
from services.access.acting import require
from services.background import Job, Runner
from services.experiments.arms import build_starting_run
from services.experiments.prepare import PlannedExperiment, check_names_unused
from services.experiments.records import experiment_named, save
from services.jobs.submit import store_tasks
from services.workspace import Workspace, batch_named
from storage.experiments import experiment_folder

_TICK = 0.1


def start(workspace: Workspace, planned: PlannedExperiment) -> None:
    """Store the planned experiment, and start it. Nothing is stored or spent before this."""
    require("admin")
    experiment = planned.experiment
    check_names_unused(workspace, experiment)
    single = experiment.arms[0]
    # Tasks first, so that the experiment's record never names tasks that are not stored.
    store_tasks(workspace, single.batch, planned.tasks, single.settings)
    save(workspace, experiment)
    resume(workspace, experiment.name)


def resume(workspace: Workspace, name: str) -> None:
    """Resume whatever is unfinished, cancelled or failed. Nothing is paid for twice."""
    require("admin")
    experiment = experiment_named(workspace, name)
    if not _runner(workspace, name).start(partial(_run_arms, workspace, experiment)):
        raise RedraftError(f'The experiment "{name}" is already running. Wait for it, or cancel it.')


def cancel(workspace: Workspace, name: str) -> None:
    """Cancel the experiment. Calls that are under way finish and are saved; no other is made."""
    require("admin")
    experiment = experiment_named(workspace, name)
    _runner(workspace, name).cancel()
    for arm in experiment.arms:
        if (batch := workspace.batch(arm.batch)) and batch.runs and batch.job_lock.is_held():
            jobs.cancel(workspace, arm.batch)


def wait(workspace: Workspace, name: str, timeout: float | None = None) -> bool:
    """Wait for the experiment, and return whether this process has stopped running it."""
    return _runner(workspace, name).wait(timeout)


def progress(workspace: Workspace, name: str) -> ExperimentProgress:
    experiment, job = experiment_named(workspace, name), _runner(workspace, name).progress()
    finished = {arm.kind: _count_finished(workspace, arm) for arm in experiment.arms}
    counts = {"done": sum(finished.values()), "total": experiment.tasks * len(finished)}
    return ExperimentProgress(**job.plain() | counts, finished=finished, tasks=experiment.tasks)


def _runner(workspace: Workspace, name: str) -> Runner:
    folder = experiment_folder(workspace, name)
    return Runner(folder.state, folder.lock)


def _count_finished(workspace: Workspace, arm: Arm) -> int:
    batch = workspace.batch(arm.batch)
    return sum(run.stop_reason not in RESUMABLE for run in batch.runs.copy().values()) if batch else 0


def _run_arms(workspace: Workspace, experiment: Experiment, job: Job) -> None:
    for arm in experiment.arms:
        if job.is_cancelled():
            return
        if _count_finished(workspace, arm) >= experiment.tasks or not _store_ready_runs(
            workspace, experiment, arm
        ):
            continue
        _run_arm(workspace, arm, job)
        batch = jobs.progress(workspace, arm.batch)
        if batch.error:
            job.update(error=f"{arm.title}: {batch.error}")
        # Halted, as by a refused key, or cancelled as a batch. A few failed runs stop nothing.
        if None in batch.stops or "cancelled" in batch.stops:
            return


def _store_ready_runs(workspace: Workspace, experiment: Experiment, arm: Arm) -> bool:
    """Store the arm's runs that can start by now, and return whether it has any runs."""
    batch = workspace.batch(arm.batch)
    known = set(batch.runs) if batch else set()
    baseline = experiment.arm(arm.design.baseline)
    source = workspace.batch(baseline.batch) if baseline else None
    runs = (source.run(run_id) for run_id in list(source.runs) if run_id not in known) if source else ()
    entries = [RunEntry(opened) for run in runs if run and (opened := build_starting_run(arm.kind, run))]
    if entries:
        store_tasks(workspace, arm.batch, entries, arm.settings)
    return bool(known or entries)


def _run_arm(workspace: Workspace, arm: Arm, job: Job) -> None:
    jobs.resume(workspace, arm.batch)
    lock, cancel_sent = batch_named(workspace, arm.batch).job_lock, False
    while lock.is_held():
        # A cancellation that came just as the batch started would otherwise be lost.
        if not cancel_sent and job.is_cancelled():
            jobs.cancel(workspace, arm.batch)
            cancel_sent = True
        time.sleep(_TICK)
