"""Reads and saves the records of experiments."""

from redraft.errors import RedraftError
from redraft.records.experiment import Experiment
from services.access.acting import require
from services.workspace import Workspace
from storage.experiments import experiment_folder, experiment_folders


def list_names(workspace: Workspace) -> list[str]:
    """Return the experiments' names, newest first."""
    states = [folder.state.read() for folder in experiment_folders(workspace)]
    return [state["record"]["name"] for state in sorted(states, key=lambda state: -state["number"])]


def find_experiment(workspace: Workspace, name: str) -> Experiment | None:
    doc = experiment_folder(workspace, name).state.read().get("record")
    return None if doc is None else Experiment.model_validate(doc)


def experiment_named(workspace: Workspace, name: str) -> Experiment:
    if experiment := find_experiment(workspace, name):
        return experiment
    known = ", ".join(f'"{each}"' for each in list_names(workspace))
    remedy = f"Choose one of {known}." if known else "Start one with `redraft experiment run FILE`."
    raise RedraftError(f'There is no experiment "{name}". {remedy}')


def save(workspace: Workspace, experiment: Experiment) -> None:
    require("admin")
    workspace.create()
    folder = experiment_folder(workspace, experiment.name)
    folder.create()
    with folder.state.editing() as state:
        if "record" in state:
            raise RedraftError(f'The experiment "{experiment.name}" has just been started. Use another name.')
        state.update(record=experiment.plain(), number=len(experiment_folders(workspace)))
