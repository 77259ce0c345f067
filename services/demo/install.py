"""Installs the samples in a workspace of their own."""

from collections.abc import Sequence
from pathlib import Path

from platformdirs import user_data_path

from redraft.exchange.run_format import RunEntry
from redraft.records import content_id
from services.demo.audited import draw_audits
from services.demo.experiment import install_experiment
from services.demo.rubric_history import add_history
from services.demo.samples import SampleBatch
from services.demo.support_story import add_better_critic
from services.importing.imports import store
from services.workspace import Workspace


def install(samples: Sequence[SampleBatch]) -> Path:
    """Install the samples, and return the workspace's folder.

    Installing again changes nothing, so a visitor's decisions stay.
    """
    # Stored drafts never change, so other samples get another folder.
    workspace = Workspace(user_data_path("redraft-demo", appauthor=False) / _hash_samples(samples))
    for name, runs, decisions in samples:
        entries = [RunEntry(run, [each for each in decisions if each.run == run.id]) for run in runs]
        store(workspace.ensure_batch(name), entries, merge=lambda stored, _: stored)
    draw_audits(workspace)
    install_experiment(workspace)
    add_history(workspace)
    add_better_critic(workspace)
    return workspace.folder


def _hash_samples(samples: Sequence[SampleBatch]) -> str:
    return content_id(
        [
            (name, [run.plain() for run in runs], [decision.plain() for decision in decisions])
            for name, runs, decisions in samples
        ]
    )
