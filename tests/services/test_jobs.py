import io
import json
import threading

import pytest

from redraft.errors import RedraftError
from redraft.records import Source
from redraft.rubrics import load_rubric
from services import jobs
from services.importing import imports
from services.jobs import control, workers
from services.workspace import current
from storage.workspace import Workspace
from tests.stub_server import StubServer, error, play_roles

SOURCE = "The council will spend £20 million."
WRONG = {"id": "a", "sources": [SOURCE], "draft": "The council will spend £30 million."}
TASK = {"id": "a", "task": "Write a brief.", "sources": [SOURCE]}


class Script:
    """Plays the roles, except where `instead` gives another answer."""

    instead = staticmethod(lambda seen: None)

    def __call__(self, seen):
        return self.instead(seen) or play_roles(seen)


@pytest.fixture
def stub(monkeypatch):
    script = Script()
    with StubServer(script) as server:
        server.script = script
        server.configure(monkeypatch)
        yield server


def settings(critic=None, **limits):
    return jobs.choose_settings(current(), load_rubric("grounded"), critic, **limits)


def lines(*rows):
    return io.BytesIO("\n".join(map(json.dumps, rows)).encode())


def submit(*rows, concurrency=None, **chosen):
    return jobs.submit_file(current(), lines(*rows), "b.jsonl", settings(**chosen), None, concurrency)


def finished(run="a", batch="b"):
    assert jobs.wait(current(), batch, 30)
    return current().batch(batch).run(run)


def roles(stub):
    return [seen.role for seen in stub.requests]


def test_a_given_draft_keeps_its_labels_group_and_meta_but_not_its_verdict():
    submit(WRONG | {"verdict": "pass", "group": "g", "meta": {"k": 1}, "labels": [{"verdict": "fail"}]})
    run = finished()
    assert [(each.number, each.assessment.verdict) for each in run.rounds] == [(0, "fail"), (1, "pass")]
    assert (run.group, run.meta, run.final.draft) == ("g", {"k": 1}, SOURCE)
    assert [each.verdict for each in current().batch("b").history("a", 0)] == ["fail"]


def test_a_batch_refuses_other_settings_other_text_and_imported_runs():
    submit(WRONG)
    before = finished()
    with pytest.raises(RedraftError, match="max_revisions 3, not 1"):
        submit(WRONG, max_revisions=1)
    with pytest.raises(RedraftError, match=r"row 1.*already stored"):
        submit(WRONG | {"draft": "Other."})
    assert submit(WRONG).started == 0
    assert finished() == before

    imports.import_file(current(), lines(WRONG), "old.jsonl")
    with pytest.raises(RedraftError, match="imported runs"):
        jobs.submit_file(current(), lines(WRONG), "old.jsonl", settings())


def test_pasted_tasks_share_a_batch_until_the_settings_change():
    pasted = [(settings(), "One."), (settings(), "Two."), (settings(max_revisions=0), "Two.")]
    placed = [jobs.submit_task(current(), chosen, "", [SOURCE, " "], draft) for chosen, draft in pasted]
    assert [batch for batch, _ in placed] == ["Pasted tasks", "Pasted tasks", "Pasted tasks 2"]
    assert all(finished(run, batch).stop for batch, run in placed)


def test_one_run_is_resumed_with_a_new_source():
    def add_source(run):
        return run.model_copy(
            update={"task": run.task.model_copy(update={"sources": (Source(text=SOURCE),)})}
        )

    rows = [{"id": name, "draft": SOURCE} for name in "ab"]
    submit(*rows)
    assert finished().stop.reason == "needs_evidence"
    jobs.resume_run(current(), "b", "a", add_source)
    assert (finished("a").stop.reason, finished("b").stop.reason) == ("no_material_defect", "needs_evidence")
    assert submit(*rows).started == 0


def test_one_run_can_be_granted_more_revisions():
    submit(WRONG, max_revisions=0)
    more = finished().setup.model_copy(update={"max_revisions": 1})
    jobs.resume_run(current(), "b", "a", lambda run: run.model_copy(update={"setup": more}))
    assert finished().final.draft == SOURCE


@pytest.mark.parametrize("failure", ["Not JSON.", error(401)])
def test_a_failed_critic_is_asked_again_and_the_revision_is_not_paid_for_twice(stub, failure):
    stub.script.instead = lambda seen: seen.role == "critic" and "reviser" in roles(stub) and failure
    submit(TASK)
    assert finished().stop.reason == "model_error"
    assert jobs.progress(current(), "b").error

    stub.script.instead = lambda seen: None
    assert jobs.resume(current(), "b") == 1
    run = finished()
    assert run.stop.reason == "no_material_defect"
    assert roles(stub).count("reviser") == 1
    assert sum(len(each.calls) for each in (*run.rounds, run.stop)) == len(stub.requests)
    assert not list((current().batch("b").folder / "replies").iterdir())


def test_a_cost_budget_is_refused_while_prices_are_unknown(stub):
    with pytest.raises(RedraftError, match="needs prices for stub"):
        settings(max_cost=1)


def test_an_empty_draft_from_the_writer_is_not_replayed(stub):
    stub.script.instead = lambda seen: "<think>Hm.</think>"
    submit(TASK)
    assert finished().stop.reason == "model_error"
    stub.script.instead = lambda seen: None
    jobs.resume(current(), "b")
    assert finished().stop.reason == "no_material_defect"


def test_another_view_cancels_a_job_that_holds_its_cap_and_its_lock(stub, home):
    arrived, answer = threading.Semaphore(0), threading.Event()

    def hold(seen):
        arrived.release()
        answer.wait(30)

    stub.script.instead = hold
    rows = [TASK | {"id": name, "task": f"Write {name}."} for name in "abcde"]
    submit(*rows, concurrency=2)
    assert arrived.acquire(timeout=30) and arrived.acquire(timeout=30)

    elsewhere = Workspace(home)
    with pytest.raises(RedraftError, match="already running"):
        jobs.submit_file(elsewhere, lines(*rows), "b.jsonl", settings())
    with pytest.raises(RedraftError, match="still in the loop"):
        jobs.resume_run(elsewhere, "b", "a")
    jobs.cancel(elsewhere, "b")
    assert control.runner_of(current().batch("b")).job.cancelled.wait(30)
    answer.set()
    assert finished().rounds == ()
    assert jobs.progress(elsewhere, "b").stops == {"cancelled": 5}
    assert (roles(stub), jobs.pending_batches(elsewhere)) == (["writer"] * 2, ["b"])

    jobs.resume(current(), "b")
    assert [each.number for each in finished().rounds] == [0, 1]
    assert (roles(stub).count("writer"), jobs.pending_batches(elsewhere)) == (5, [])


def test_cancelling_cuts_short_the_wait_for_a_rate_limit(stub):
    asked = threading.Event()
    stub.script.instead = lambda seen: asked.set() or error(429, headers={"Retry-After": "120"})
    submit(WRONG)
    assert asked.wait(30)
    jobs.cancel(current(), "b")
    run = finished()
    assert (run.stop.reason, run.rounds[0].assessment) == ("cancelled", None)


def test_a_fault_in_one_run_leaves_it_resumable_and_the_others_finish(monkeypatch):
    real = workers.run_with_journal
    monkeypatch.setattr(
        workers, "run_with_journal", lambda run, *rest: real(run, *rest) if run.id == "a" else 1 / 0
    )
    submit(WRONG | {"id": "z"}, WRONG)
    finished()
    progress = jobs.progress(current(), "b")
    assert (progress.stops, progress.running) == ({None: 1, "no_material_defect": 1}, False)
    assert "ZeroDivisionError" in progress.error
