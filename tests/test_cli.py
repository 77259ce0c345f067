import json
import os
import shutil

import pytest
from click.testing import CliRunner

from cli.main import COMMANDS, redraft
from services import workspace
from services.demo import install
from services.demo.samples import build_sample_batches
from storage.workspace import Workspace
from tests.storage.builders import decide, decision, filled, run, snapshot


def said(*arguments, status=0):
    """Both outputs, as a terminal shows them."""
    result = CliRunner().invoke(redraft, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def cli(*arguments, status=0):
    result = CliRunner().invoke(redraft, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stderr if status == 2 else result.stdout


def test_help_lists_every_command():
    text = cli("--help")
    assert all(f"\n  {name} " in text for name in COMMANDS)


def test_selfrefine_imports_whole(public_data):
    assert "95 runs, 456 rounds" in cli("import", public_data / "runs/selfrefine.jsonl")
    figures = json.loads(cli("stats", "--json", "--batch", "selfrefine"))
    assert (figures["runs"], figures["rounds"]) == (95, 456)
    assert len(cli("export", "runs").splitlines()) == 95


def test_stats_on_stories(public_data):
    cli("import", public_data / "runs/stories.jsonl")
    assert json.loads(cli("stats", "--json")) == {
        "runs": 504,
        "rounds": 504,
        "stop_reasons": {"unrecorded": 504},
        "verdicts": {"pass": 398, "fail": 106, "unknown": 0},
        "agreement": {"n": 504, "tp": 101, "fp": 5, "fn": 328, "tn": 70, "accuracy": 0.3393, "kappa": 0.0608},
        "reviewers": {"alpha": 0.1416, "fleiss": 0.1410},
        "pass_rate": {"critic": 0.7897, "corrected": None},
    }
    text = " ".join(cli("stats").split())
    assert "only review fails it 328 65.1%" in text
    assert "Cohen's kappa 0.061" in text


def test_reading_a_workspace_that_is_not_there_writes_nothing(home):
    assert "No runs yet" in cli("stats")
    assert json.loads(cli("stats", "--json"))["pass_rate"]["critic"] is None
    assert "There is no workspace" in cli("doctor", status=1)
    assert not home.exists()


def test_an_unknown_batch_is_refused_with_the_known_ones(home):
    filled(home)
    assert 'Choose one of "news"' in cli("stats", "--batch", "nows", status=2)


DAMAGE = {
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:40]),
    "removed": lambda path: path.unlink(),
    "emptied": lambda path: path.write_text('{"_default": {"1": {}}}'),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("table", ["texts", "runs", "decisions"])
def test_doctor_names_damage_and_changes_nothing(home, table, damage):
    batch = filled(home, run())
    # Long notes fill a segment: the loss of a table's newest file leaves nothing that points at it.
    decide(batch, *(decision(f"d{n}", note="x" * 20_000) for n in range(8)))
    DAMAGE[damage](batch.folder / table / "000001.json")
    before = snapshot(home)
    report = cli("doctor", status=1)
    assert str(batch.folder / table if damage == "cut short" else batch.folder) in report
    assert snapshot(home) == before


def test_doctors_remedy_works(home):
    batch = filled(home)
    assert "Runs: 1 " in cli("doctor")
    shutil.rmtree(batch.folder)
    assert "`redraft delete`" in cli("doctor", status=1)
    cli("delete", "news", "--yes")
    assert "is sound" in cli("doctor")
    assert Workspace(home).batch_names() == []


@pytest.fixture
def demo(tmp_path, home, monkeypatch):
    """Starts the demo as far as its server, and gives the workspace that would be served."""
    monkeypatch.setattr(install, "user_data_path", lambda name, **_: tmp_path / name)
    monkeypatch.setattr("cli.demo.serve", lambda *_: None)

    def start():
        os.environ["REDRAFT_HOME"] = str(home)
        cli("demo")
        return workspace.current()

    return start


def test_the_demo_leaves_the_users_workspace_alone_and_keeps_a_visitors_decisions(home, demo):
    filled(home)
    own = snapshot(home)
    first = demo()
    samples = [batch.name for batch in build_sample_batches()]
    assert first.batch_names()[: len(samples)] == samples
    batch = first.batches()[0]
    decide(batch, decision("visitor", run=next(iter(batch.runs))))
    visited = snapshot(first.folder)

    assert snapshot(demo().folder) == visited
    assert snapshot(home) == own


def test_changed_samples_do_not_conflict_with_installed_ones(demo, monkeypatch):
    old, sample = demo(), build_sample_batches()[0]
    changed = run(sample.runs[0].id, "Rewritten.")
    monkeypatch.setattr(
        "cli.demo.build_sample_batches", lambda: [sample._replace(runs=[changed], decisions=[])]
    )
    assert demo().batch(sample.name).run(changed.id) == changed
    assert old.batch(sample.name).run(changed.id) != changed
