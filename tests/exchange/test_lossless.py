"""Export, import into a fresh workspace, and export again: the same bytes, and the same records."""

import io
from functools import cache
from typing import get_args

import pytest

from redraft.records import Action, Question
from services.demo import install
from services.demo.samples import build_sample_batches
from services.exporting import exports, training
from services.importing.imports import import_file, store
from storage.workspace import Workspace
from tests.exchange.generated import Generator, unused_fields

SEEDS = range(8)


@cache
def batches(seed):
    generator = Generator(seed)
    return {name: [generator.entry(number) for number in range(6)] for name in ("007", "May/é =1")}


def everything(workspace):
    return {
        "runs": "".join(exports.export_runs(workspace, None)).split("\n"),
        "decisions": list(exports.decision_lines(exports.decision_rows(workspace, None), "csv")),
        **{
            kind: list(training.training_rows(workspace, None, kind))
            for kind in get_args(training.TrainingKind)
        },
    }


def imported(folder, text):
    import_file(Workspace(folder), io.BytesIO(text.encode()), "runs.jsonl")
    return Workspace(folder)


def survives(workspace, folder):
    first = everything(workspace)
    copy = imported(folder, "\n".join(first["runs"]))
    assert everything(copy) == first
    # Equal bytes would also come of an export that drops a field.
    for batch, again in zip(workspace.batches(), copy.batches(), strict=True):
        for run in map(batch.run, batch.runs):
            assert again.run(run.id) == run
        assert all(again.history(*draft) == batch.history(*draft) for draft in batch.ledger.history)
    return first


def test_the_generated_runs_use_every_field_question_and_action():
    entries = [entry for seed in SEEDS for each in batches(seed).values() for entry in each]
    decisions = [each for entry in entries for each in entry.decisions]
    assert unused_fields([*(entry.run for entry in entries), *decisions]) == set()
    assert {each.action for each in decisions} == set(get_args(Action))
    assert {each.question for each in decisions if each.action == "undo"} == set(get_args(Question))


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_runs_survive(seed, home, tmp_path):
    workspace = Workspace(home)
    for name, entries in batches(seed).items():
        store(workspace.ensure_batch(name), entries, lambda stored, _: stored)
    survives(workspace, tmp_path / "copy")


def test_the_demo_workspace_survives(tmp_path, monkeypatch):
    monkeypatch.setattr(install, "user_data_path", lambda *_, **__: tmp_path / "demo")
    exported = survives(Workspace(install.install(build_sample_batches())), tmp_path / "copy")
    assert len(exported["runs"]) > 100
    assert exported["pairs"] == exported["labels"] == [], "the demo's labels are all model-labelled"
