"""Runs proposals and replays in the background. Pages start and watch them, and call no model."""

from redraft.errors import RedraftError
from redraft.records.job import Progress
from redraft.records.versions import Method
from services.access.acting import require
from services.background import Job, Runner, Work
from services.rubrics import trials, versions
from services.rubrics.judging import is_paid
from services.rubrics.trials import Trial
from services.workspace import Workspace

_NO_CHANGE = "Nothing agrees with these labels better than the version in use. No change is proposed."


def start_proposal(workspace: Workspace, trial: Trial, method: Method, by: str) -> None:
    """Propose a candidate in the background.

    The replay follows at once where it is free. Otherwise it waits for a person to see its cost.
    """
    require("admin", by)

    def propose(job: Job) -> None:
        version = trials.propose(workspace, trial, method, by, job.report)
        if version == versions.read_history(workspace, trial.name).current:
            job.update(note=_NO_CHANGE)
            return
        if method == "refit" and not is_paid(trial.critic):
            trials.replay(workspace, trial, version.id, by, job.report)
        job.update(result=version.id)

    _start(workspace, trial.name, by, propose)


def start_replay(workspace: Workspace, trial: Trial, version: str, by: str) -> None:
    require("admin", by)

    def replay(job: Job) -> None:
        job.update(result=trials.replay(workspace, trial, version, by, job.report).candidate)

    _start(workspace, trial.name, by, replay)


def progress(workspace: Workspace, name: str) -> Progress:
    """Return how far the rubric's latest proposal or replay has got. Its result is the candidate's id."""
    # Looking at the lock would make its folder.
    return _runner(workspace, name).progress() if workspace.rubrics.job(name).read() else Progress()


def cancel(workspace: Workspace, name: str) -> None:
    require("admin")
    if progress(workspace, name).running:
        _runner(workspace, name).cancel()


def _start(workspace: Workspace, name: str, by: str, work: Work) -> None:
    versions.validate_author(by)
    versions.read_history(workspace, name)
    workspace.create()
    if not _runner(workspace, name).start(work, step="Reading the labels"):
        raise RedraftError(f"A proposal or replay of {name} is under way. Wait for it, or cancel it.")


def _runner(workspace: Workspace, name: str) -> Runner:
    return Runner(workspace.rubrics.job(name), workspace.rubrics.job_lock(name))
