"""Runs the same tasks through several arms: plans and prices an experiment, runs it, compares the arms."""

from services.experiments.control import cancel, progress, resume, start, wait
from services.experiments.prepare import PlannedExperiment, plan
from services.experiments.records import experiment_named, list_names
from services.experiments.results import get_results, get_subsets

__all__ = [
    "PlannedExperiment",
    "cancel",
    "experiment_named",
    "get_results",
    "get_subsets",
    "list_names",
    "plan",
    "progress",
    "resume",
    "start",
    "wait",
]
