"""Keeps a folder for each experiment, with one small file for its record and its job's state."""

from pathlib import Path

from redraft.records import content_id
from storage.files import SaveFailed, StateFile, make_folder
from storage.job_lock import JobLock
from storage.workspace import Workspace


class ExperimentFolder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.state = StateFile(folder / "experiment.json", "empty")
        self.lock = JobLock(folder)

    def create(self) -> None:
        try:
            make_folder(self.folder)
        except OSError as error:
            raise SaveFailed(error) from error


def experiment_folder(workspace: Workspace, name: str) -> ExperimentFolder:
    return ExperimentFolder(workspace.folder / "experiments" / content_id(name))


def experiment_folders(workspace: Workspace) -> list[ExperimentFolder]:
    """Return the folders of the experiments whose record can be read."""
    folders = (
        ExperimentFolder(path.parent) for path in workspace.folder.glob("experiments/*/experiment.json")
    )
    return [folder for folder in folders if "record" in folder.state.read()]


def arm_batches(workspace: Workspace) -> set[str]:
    """Return the names of the batches that are arms of an experiment."""
    records = (folder.state.read()["record"] for folder in experiment_folders(workspace))
    return {arm["batch"] for record in records for arm in record["arms"]}
