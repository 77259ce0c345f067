import shutil
import threading

import pytest
from click.testing import CliRunner

from cli.main import redraft
from redraft.errors import RedraftError
from redraft.records.access import Person
from redraft.records.rubric import Example
from redraft.rubrics import load_rubric
from services import experiments, jobs
from services.access import acting
from services.desk.decide import DecisionsRequest, decide
from services.importing.imports import import_file
from services.maintenance import batch_deletion, run_deletion
from services.maintenance.doctor import examine
from services.rubrics import trials, versions
from services.workspace import current
from storage import erasing
from storage.workspace import Workspace
from tests.storage import builders
from tests.storage.sample import FIRST, TASK, lines
from tests.strategies.playing import play
from tests.stub_server import StubServer
from tests.test_cli import cli


def holding(home, text):
    return [path for path, content in builders.snapshot(home).items() if text.encode() in content]


def with_example(workspace, n):
    example = Example(draft=f"{FIRST} Item {n}.", verdict="fail", why="Wrong figure.")
    return versions.save(workspace, load_rubric("grounded").changed(examples=[example]), "lead")


def test_no_file_holds_its_text_afterwards_and_the_name_is_free(sample, home):
    candidate = with_example(sample, 0)
    trials.replay(sample, trials.Trial("grounded", "news", "checks"), candidate.id, "lead")
    other = Workspace(home)
    assert candidate.id in versions.read_history(other, "grounded").versions
    before = cli("export", "runs", "--batch", "plan")
    assert {"texts", "runs", "copies", "rubrics"} <= {
        each.parent.name for each in holding(home, "Locals cheered")
    }

    assert CliRunner().invoke(redraft, ["delete", "news"], input="y\n").exit_code == 2
    assert "news" in other.batch_names()
    assert CliRunner().invoke(redraft, ["delete", "news"], input="news\n").exit_code == 0
    assert holding(home, "Locals cheered") == holding(home, "Near enough") == []
    assert not list(home.glob("batches/news*"))
    assert "news" not in other.batch_names()
    for workspace in (other, Workspace(home)):
        found = versions.read_history(workspace, "grounded")
        assert not found.candidates and not found.replays
    assert cli("export", "runs", "--batch", "plan") == before

    import_file(other, lines({"id": "n0", "draft": "Another."}), "news.jsonl")
    assert (list(sample.batch("news").runs), sample.batch("news").ledger.ids) == (["n0"], set())
    assert examine(sample).problems == []


def test_steps_and_an_experiments_other_arms_go_too(sample, home):
    arm = experiments.experiment_named(sample, "trial").arms[-1].batch
    for name in ("best_of_n", "self_consistency", "plan", arm):
        assert holding(home, "46 steps")
        batch_deletion.delete(sample, name, "admin")
    assert holding(home, "46 steps") == []
    assert (sample.batch_names(), experiments.list_names(sample)) == (["news"], [])
    assert examine(sample).problems == []


def test_an_example_in_a_released_rubric_stays_and_is_named(sample, home):
    versions.release(sample, "grounded", with_example(sample, 1).id, "lead", "To try it.")
    assert (
        "1 worked example drawn from it, in the rubric grounded v2"
        in batch_deletion.delete(sample, "news", "a").stays[0]
    )
    assert [each.parent.name for each in holding(home, "Locals cheered")] == ["rubrics"]


def test_late_writes_are_refused_and_bring_no_folder_back(sample, home):
    stale = sample.batch("news")
    batch_deletion.delete(Workspace(home), "news", "admin")
    with pytest.raises(RedraftError, match="was deleted by admin"):
        builders.decide(stale, builders.decision("late", run="n0"))
    decision = {"id": "late", "run": "n0", "round": 0, "action": "cant_judge"}
    sent = {"session": {"batch": "news", "reviewer": "r"}, "decision": decision}
    assert '"news" was deleted by admin' in decide(sample, DecisionsRequest(sent=[sent])).receipts[0].refused
    assert not stale.job_lock.is_held() and not stale.folder.exists()


@pytest.mark.parametrize("later", [lambda home: cli("doctor", "--salvage"), builders.opened])
def test_a_deletion_that_is_cut_off_is_finished_later(sample, home, monkeypatch, later):
    def crash(folder):
        next(folder.glob("runs/*.json")).unlink()
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(shutil, "rmtree", crash)
        batch_deletion.delete(sample, "news", "admin")
    assert "news" not in Workspace(home).batch_names() and holding(home, "Locals cheered")
    assert "A deletion was cut off" in cli("doctor", status=1)
    later(home)
    assert holding(home, "Locals cheered") == examine(sample).problems == []


def test_a_running_job_is_a_refusal_unless_it_may_be_stopped(home, monkeypatch):
    called = threading.Event()

    def until_cancelled(seen):
        called.set()
        jobs.control.runner_of(current().batch("b")).job.cancelled.wait(30)
        return play(seen)

    with StubServer(until_cancelled) as stub:
        stub.configure(monkeypatch)
        chosen = jobs.choose_settings(current(), load_rubric("grounded"))
        jobs.submit_file(current(), lines(TASK), "b.jsonl", chosen)
        assert called.wait(30)
        assert "is running" in cli("delete", "b", "--yes", status=2)
        cli("delete", "b", "--yes", "--stop")
    assert holding(home, "46 steps") == [] and len(stub.requests) == 1


def test_only_an_admin_deletes(sample, monkeypatch):
    monkeypatch.setattr(acting, "_fallback", lambda: Person(name="r", role="reviewer"))
    with pytest.raises(acting.Forbidden):
        batch_deletion.delete(sample, "news", "r")
    assert "news" in sample.batch_names()


def test_one_run_goes_with_its_decisions_and_its_own_source_and_nothing_else(sample, home, tmp_path):
    shared, own = "Shared words. " * 100, "Private words. " * 100
    label = {"reviewer": "r1", "verdict": "fail", "note": "Private note."}
    rows = {"id": "x", "sources": [shared, own], "draft": "Private draft.", "labels": [label]}
    import_file(sample, lines(rows, {"id": "y", "sources": [shared], "draft": "Other."}), "news.jsonl")
    copy = {"question": "copy", "action": "approve", "verdict": None, "text": "Private copy."}
    builders.decide(sample.batch("news"), builders.decision("c", run="x", **copy))
    others = [each for each in cli("export", "runs").splitlines() if "Private" not in each]
    cli("backup", tmp_path / "b.zip")
    watcher = Workspace(home)
    assert "x" in watcher.batch("news").runs

    assert CliRunner().invoke(redraft, ["delete", "news", "--run", "x"], input="news\n").exit_code == 2
    assert CliRunner().invoke(redraft, ["delete", "news", "--run", "x"], input="x\n").exit_code == 0
    assert holding(home, "Private") == [] and "x" not in watcher.batch("news").runs
    assert cli("export", "runs").splitlines() == others
    assert "was deleted by" in cli("delete", "news", "--run", "x", "--yes", status=2)
    cli("doctor", "--salvage", "--from", tmp_path / "b.zip")
    assert holding(home, "Private") == examine(sample).problems == examine(sample).notes == []

    import_file(watcher, lines({"id": "x", "draft": "Another."}), "news.jsonl")
    assert watcher.batch("news").history("x", 0) == sample.batch("news").history("x", 0) == []


def test_a_runs_steps_replies_examples_and_other_arms_go_with_it(sample, home):
    with_example(sample, 0)
    cli("delete", "news", "--run", "n0", "--yes")
    assert holding(home, "Item 0") == [] and holding(home, "Item 1")
    cli("delete", "plan", "--run", "wall", "--yes")
    assert not sample.batch("plan (steps)").runs
    arm = experiments.experiment_named(sample, "trial").arms[-1].batch
    (run,) = sample.batch(arm).runs
    assert "last run of an experiment" in cli("delete", arm, "--run", run, "--yes", status=2)
    assert examine(sample).problems == []


def test_a_runs_deletion_that_is_cut_off_is_finished_by_the_next_writer(sample, home, monkeypatch):
    def crash(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(erasing, "erase_runs", crash)
        run_deletion.delete(sample, "news", "n1", "admin")
    assert "n1" not in Workspace(home).batch("news").runs and holding(home, "Item 1")
    assert "A deletion was cut off" in cli("doctor", status=1)
    import_file(Workspace(home), lines({"id": "new", "draft": "New."}), "news.jsonl")
    assert holding(home, "Item 1") == examine(sample).problems == []
