"""A person's label outlasts resumes, reassessments and imports."""

import json

import pytest

from services.desk.items import ItemsRequest, get_items
from services.importing.imports import import_rows
from services.integrations.http_api import add_runs, report_decisions
from services.workspace import current
from storage.run_parts import part_of
from tests.browser.desk import write_runs
from tests.services.test_desk import send
from tests.storage import builders
from tests.stub_server import StubServer, error, report
from tests.test_cli import cli, said

BARS = ("--min-agreement", "0.85", "--min-pass-rate", "0.9")


def sheet(verdict, reviewer="r1", **more):
    labels = [{"reviewer": reviewer, "verdict": verdict} | more]
    return [{"id": "a", "rounds": [{"draft": "One.", "verdict": "fail", "labels": labels}]}]


def test_an_outage_fails_the_bars_and_after_a_resume_every_label_counts(tmp_path, monkeypatch, home):
    labels = [[{"reviewer": "r1", "verdict": "fail" if n else "pass"}] for n in range(20)]
    tasks = [
        {"id": f"t{n}", "sources": ["A wall."], "draft": "A wall.", "labels": labels[n]} for n in range(20)
    ]
    run = (
        "run",
        write_runs(tmp_path / "t.jsonl", tasks),
        "--critic=model",
        "--max-revisions=0",
        "--concurrency=1",
    )
    down = True
    with StubServer(lambda _: error(400) if down and len(stub.requests) > 1 else report()) as stub:
        stub.configure(monkeypatch)
        cli(*run)
        told = said("stats", *BARS, status=1)
        assert told.count("1 could be as low as 0.05") == told.count("left 19 drafts unjudged") == 2
        down = False
        cli(*run)
    agreement = json.loads(cli("stats", "--json"))["agreement"]
    assert (agreement["n"], agreement["accuracy"]) == (20, 0.05)
    assert len(current().batch("t").runs["t1"].rounds) == 2
    assert get_items(current(), ItemsRequest(session={"batch": "t", "reviewer": "r1"})).at is None
    assert report_decisions(current(), "t", "t1")["verdict"] == "fail"

    cli("export", "runs", "-o", tmp_path / "again.jsonl")
    monkeypatch.setenv("REDRAFT_HOME", str(home.with_name("other")))
    cli("import", tmp_path / "again.jsonl")
    assert json.loads(cli("stats", "--json"))["agreement"] == agreement


def test_a_resume_leaves_a_run_that_an_editor_has_approved(tmp_path, monkeypatch):
    tasks = [{"id": name, "sources": ["A wall."], "draft": "A wall."} for name in "ab"]
    run = ("run", write_runs(tmp_path / "b.jsonl", tasks), "--critic=model", "--max-revisions=0")
    down = True
    with StubServer(lambda _: error(400) if down else report()) as stub:
        stub.configure(monkeypatch)
        cli(*run)
        copy = {"question": "copy", "action": "approve", "verdict": None, "text": "A wall."}
        send(current(), copy | {"id": "c"}, mode="edit")
        down = False
        assert "1 run that an editor has decided" in said(*run)
    assert report_decisions(current(), "b", "a")["copy"]["text"] == "A wall."
    assert [len(each.rounds) for each in current().batch("b").runs.values()] == [1, 2]


@pytest.fixture
def failed_at_the_desk():
    import_rows(current(), sheet("fail", "someone"), "b")
    send(current(), {"id": "desk"})
    return lambda: {each.reviewer: each.verdict for each in current().batch("b").ledger.verdicts["a", 0]}[
        "r1"
    ]


def test_an_import_leaves_a_desk_decision_and_says_so_unless_told_to_overrule(failed_at_the_desk, tmp_path):
    path = write_runs(tmp_path / "b.jsonl", sheet("pass"))
    told = said("import", path)
    assert 'Left out 1 label, to keep what was decided at the desk: r1 on v0 of "a"' in told
    assert "--overrule" in told and failed_at_the_desk() == "fail"
    assert "Left out" not in cli("import", path, "--overrule")
    assert failed_at_the_desk() == "pass"


@pytest.mark.parametrize("label", [{}, {"id": "u", "action": "undo", "verdict": None, "supersedes": "desk"}])
def test_a_token_can_neither_supersede_nor_undo_it(failed_at_the_desk, label):
    stored = add_runs(current(), sheet(**{"verdict": "pass"} | label), "b")
    assert (stored.added.labels, [each.run for each in stored.left], failed_at_the_desk()) == (
        0,
        ["a"],
        "fail",
    )


def test_an_imported_approval_does_not_replace_another_editors(failed_at_the_desk):
    copy = {"question": "copy", "action": "approve", "verdict": None}
    send(current(), copy | {"id": "c", "text": "Mine."}, mode="edit")
    assert import_rows(current(), sheet(**copy, reviewer="r2", id="x", text="Theirs."), "b").left
    assert report_decisions(current(), "b", "a")["copy"]["text"] == "Mine."
    later = {"id": "a", "rounds": [{"round": 1, "draft": "Two."}]}
    assert "reopen 1 run that an editor had decided" in str(import_rows(current(), [later], "b"))


def test_a_desk_decision_made_during_an_import_stands_in_every_process(home):
    batch = builders.filled(home)
    with batch.importing() as pending:
        pending.add_runs([part_of(builders.run("other"))])
        pending.add_decisions([builders.decision("imported", verdict="pass")])
        builders.decide(batch, builders.decision("desk"))
    for each in (batch, builders.opened(home)):
        assert [decision.id for decision in each.ledger.verdicts["a", 0]] == ["desk"]
