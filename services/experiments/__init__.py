"""Runs the same tasks through several arms: plans and prices an experiment, runs it, compares the arms."""

from services.experiments.control import cancel, progress, resume, start, wait
from services.experiments.plan import Planned, plan
from services.experiments.records import experiment_named, names
from services.experiments.scoring import results, subsets

__all__ = [
    "Planned",
    "cancel",
    "experiment_named",
    "names",
    "plan",
    "progress",
    "results",
    "resume",
    "start",
    "subsets",
    "wait",
]
