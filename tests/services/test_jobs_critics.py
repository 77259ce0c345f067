"""The panel, the verifier and the gates, as background jobs."""

import io
import json
from collections import Counter
from itertools import count

import pytest

from redraft.errors import RedraftError
from redraft.exchange.run_format import RunEntry, format_run, parse_run
from redraft.rubrics import load_rubric
from services import jobs, model_settings
from services.workspace import batch_named, current
from tests.stub_server import StubServer, error, play_roles

SOURCE = "The wall is amazing. The gate is incredible. It has 46 steps."
TASK = {"id": "r", "task": "Report it.", "sources": [SOURCE], "draft": f"{SOURCE} Owls nest there."}
EVERYTHING = load_rubric("grounded").changed(
    panel={"members": [{"name": "a", "focus": "An editor."}, {"name": "b", "model": "second"}]},
    verification={},
    gate={"by": "pairwise", "repeats": 2},
)


def finished(stub, batch, critic="model", rubric=EVERYTHING):
    roles = {"verifier": "cheap", "judge": "wise", "critic": "first"}
    model_settings.save(current(), {"base_url": stub.base_url, "model": "author", "roles": roles})
    chosen = jobs.choose_settings(current(), rubric, critic)
    jobs.submit_file(current(), io.BytesIO(json.dumps(TASK).encode()), f"{batch}.jsonl", chosen)
    assert jobs.wait(current(), batch, 60)
    return batch_named(current(), batch).run("r")


def bodies(stub):
    return Counter(json.dumps(seen.body) for seen in stub.requests)


def test_every_role_has_its_model_and_the_record_survives_export():
    with StubServer() as stub:
        run = finished(stub, "b")
    assert (run.final.draft, run.stop.reason) == ("It has 46 steps.", "verified_success")
    assert [each.author for each in run.rounds] == ["given", "verifier", "reviser", "reviser"]
    used = {(seen.role, seen.body["model"]) for seen in stub.requests}
    critics = {("critic", "first"), ("critic", "second")}
    assert used == {("verifier", "cheap"), ("judge", "wise"), ("reviser", "author"), *critics}
    assert sum(len(each.calls) for each in run.rounds) == len(stub.requests)
    assert set(run.setup.prompts) == {
        "writer",
        "critic",
        "panellist",
        "reviser",
        "verifier",
        "judge",
        "repair",
        "absent",
        "hints",
        "edits",
    }
    assert (run.setup.gate, run.setup.quorum, run.setup.warnings) == ("pairwise", 2, ())
    assert parse_run(format_run(RunEntry(run), set())).run == run


def test_the_verifier_can_be_the_only_model_called():
    with StubServer() as stub:
        run = finished(stub, "b", "verifier", load_rubric("editorial"))
    assert (run.final.draft, run.stop.reason) == (SOURCE, "verified_success")
    assert {seen.body["model"] for seen in stub.requests} == {"cheap"}


@pytest.mark.parametrize("cut", [2, 6, 12, 19])
def test_a_cancelled_run_resumes_without_repeating_a_call(cut):
    arrivals = count(1)

    def cancelling(seen):
        if next(arrivals) == cut:
            jobs.cancel(current(), "cut")
        return play_roles(seen)

    with StubServer() as whole, StubServer(cancelling) as stub:
        finished(whole, "whole")
        assert finished(stub, "cut").stop.reason == "cancelled"
        assert finished(stub, "cut").stop.reason == "verified_success"
    assert bodies(stub) == bodies(whole)


@pytest.mark.parametrize("role", ["verifier", "critic", "judge"])
def test_after_a_failure_only_that_call_is_made_again(role):
    faults = [error(401)]
    with (
        StubServer() as whole,
        StubServer(lambda seen: faults.pop() if faults and seen.role == role else play_roles(seen)) as stub,
    ):
        finished(whole, "whole")
        assert finished(stub, "cut").stop.reason == "model_error"
        assert finished(stub, "cut").stop.reason == "verified_success"
    assert (bodies(stub) - bodies(whole)).total() == 1


def test_a_cost_budget_needs_the_verifier_s_prices():
    model_settings.save(current(), {"model": "m", "roles": {"verifier": "cheap"}}, "key")
    with pytest.raises(RedraftError, match="needs prices for cheap"):
        jobs.choose_settings(current(), load_rubric("grounded"), "verifier", max_cost=1)
