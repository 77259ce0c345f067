import io
import json
import threading
import time
from functools import cache

import pytest

from benchmarks.refit import candidates
from redraft.checks import CHECKS
from redraft.checks.grounding import check as grounding
from redraft.critics import checks_score
from redraft.errors import RedraftError
from redraft.models.prompting import load_prompt
from redraft.tuning.holdout import is_held_out
from services import model_settings
from services.analysis.facts import collect_facts
from services.demo.rubric_history import add_history
from services.exporting.exports import export_runs
from services.importing.imports import import_file
from services.rubrics import control, trials, versions
from services.rubrics.trials import Trial
from services.workspace import current
from storage.workspace import Workspace
from tests.stub_server import StubServer, error, finding, report
from tests.tuning.batches import hyped_rows, lenient_rows, store
from tests.tuning.test_versions import cli

RECORDED, MODEL = Trial("house", "labelled", "recorded"), Trial("house", "labelled", "model")


@pytest.fixture(autouse=True)
def house():
    like = versions.resolve(current(), "grounded")[0].changed(
        checks=[], criteria=[{"name": "tone", "question": "Good?"}]
    )
    versions.release(current(), "house", versions.create(current(), "house", like, "Ann").id, "Ann")


def play(seen):
    """The critic objects to hype only once the rubric asks about it."""
    if seen.messages[0].content == load_prompt("rubric"):
        criteria = [{"criterion": "tone", "question": "Is it free of hype?"}]
        return {"summary": "It misses hype.", "criteria": criteria, "examples": [{"case": 1, "why": "Hype."}]}
    objects = "hype" in seen.section("criteria") and "stunning" in seen.section("draft")
    return report(*[finding("stunning", "tone")] * objects, criteria=["tone"])


@pytest.fixture
def stub(monkeypatch):
    with StubServer(lambda seen: server.instead(seen) or play(seen)) as server:
        server.instead = lambda seen: None
        server.configure(monkeypatch)
        yield server


def finished():
    while (state := control.progress(current(), "house")).running:
        time.sleep(0.02)
    return state


def test_a_refit_of_imported_scores_is_recommended_and_released_with_its_evidence():
    store(lenient_rows())
    control.start_proposal(current(), RECORDED, "refit", "Ann")
    record = versions.release(current(), "house", finished().result, "Ann")
    assert 0.65 < versions.resolve(current(), "house")[0].thresholds.pass_at < 0.8
    assert record.evidence.result.current.balanced.value == 0.5
    assert record.evidence.result.candidate.balanced.value > 0.9
    control.start_proposal(current(), RECORDED, "refit", "Ann")
    assert "No change" in finished().note


def test_held_out_labels_do_not_move_a_refit_and_can_turn_it_down():
    store(lenient_rows())
    rows = lenient_rows()
    for label in (row["rounds"][0]["labels"][0] for row in rows if is_held_out(row["group"])):
        label["verdict"] = "pass" if label["verdict"] == "fail" else "fail"
    store(rows, "flipped")
    flipped = RECORDED._replace(batch="flipped")
    version = trials.propose(current(), flipped, "refit", "Ann")
    assert trials.propose(current(), RECORDED, "refit", "Ann").id == version.id
    assert trials.replay(current(), flipped, version.id, "Ann").result.outcome == "worse"
    with pytest.raises(RedraftError, match="not recommended"):
        versions.release(current(), "house", version.id, "Ann")
    assert versions.release(current(), "house", version.id, "Ann", "I know.").evidence.batch == "flipped"


def test_replays_sit_beside_the_steering_assessment_and_survive_an_export(tmp_path):
    store(lenient_rows())
    before, bare = collect_facts(current(), "labelled"), "".join(export_runs(current(), "labelled"))
    version = trials.propose(current(), RECORDED, "refit", "Ann")
    for _ in range(2):
        trials.replay(current(), RECORDED, version.id, "Ann")
    assert collect_facts(current(), "labelled") == before
    exported = "".join(export_runs(current(), "labelled"))
    for row in map(json.loads, exported.splitlines()):
        assert row["rounds"][0]["verdict"] == "pass"
        assert len(row["rounds"][0].get("replays", ())) == 2 * is_held_out(row["group"])
    other = Workspace(tmp_path / "other")
    for text in (bare, exported):
        import_file(other, io.BytesIO(text.encode()), "runs.jsonl")
    assert "".join(export_runs(other, "labelled")) == exported


def test_the_proposal_sees_nothing_held_out_and_the_critic_sees_no_label_of_what_it_judges(stub):
    rows = store(hyped_rows())
    hidden = {row["group"] for row in rows if is_held_out(row["group"])}
    version = trials.propose(current(), MODEL, "reword", "Ann")
    (sent,) = (json.dumps(each.body) for each in stub.requests)
    assert "Note on zq" in sent
    assert not [token for token in hidden if token in sent + version.model_dump_json()]
    assert (version.rubric.examples[0].verdict, version.rubric.criteria[0].question) == (
        "fail",
        "Is it free of hype?",
    )

    assert trials.replay(current(), MODEL, version.id, "Ann").result.outcome == "recommended"
    assert {each.section("draft").split()[1] for each in stub.requests[1:]} == hidden
    assert not [each for each in stub.requests[1:] if "Note on" in json.dumps(each.body)]


def test_the_estimate_counts_the_calls_and_none_is_paid_for_twice(stub):
    held = sum(is_held_out(row["group"]) for row in store(hyped_rows()))
    calls, _, cost = trials.estimate_proposal(current(), MODEL, "reword")
    assert (calls, cost.amount) == (1, None)
    refused = cli("rubric", "improve", "house", "--batch", "labelled", "--reword")
    assert (refused.exit_code, stub.requests) == (2, [])
    model_settings.save(current(), {"prices": {"stub": {"input": 1, "output": 2}}})
    version = trials.propose(current(), MODEL, "reword", "Ann")
    estimate = trials.estimate_replay(current(), MODEL, version.id)
    assert (estimate.calls, len(stub.requests)) == (2 * held, 1)
    assert estimate.cost.amount > 0

    stub.instead = lambda seen: len(stub.requests) > 11 and error(401)
    with pytest.raises(RedraftError, match="pays only for the rest"):
        trials.replay(current(), MODEL, version.id, "Ann")
    stub.instead, left = lambda seen: None, trials.estimate_replay(current(), MODEL, version.id).calls
    assert left < 2 * held
    stub.requests.clear()
    for _ in range(2):
        assert cli("rubric", "improve", "house", "--batch", "labelled", "--reword", "--yes").exit_code == 0
        assert len(stub.requests) == left


def test_a_refit_under_a_model_asks_about_each_draft_once(stub):
    learning = sum(not is_held_out(row["group"]) for row in store(hyped_rows(12)))
    assert trials.estimate_proposal(current(), MODEL, "refit").calls == learning
    trials.propose(current(), MODEL, "refit", "Ann")
    assert len(stub.requests) == learning


def test_work_runs_in_the_background_one_at_a_time_and_can_be_cancelled(stub):
    store(hyped_rows())
    version, gate = trials.propose(current(), MODEL, "reword", "Ann"), threading.Event()
    stub.instead = lambda seen: gate.wait(30) and None
    control.start_replay(current(), MODEL, version.id, "Ann")
    with pytest.raises(RedraftError, match="under way"):
        control.start_replay(current(), MODEL, version.id, "Ann")
    control.cancel(current(), "house")
    gate.set()
    assert finished().note.startswith("Cancelled") and not finished().error
    assert not versions.read_history(current(), "house").replays


def test_recorded_scores_cannot_try_a_new_question():
    store(lenient_rows())
    rubric = versions.resolve(current(), "house")[0].changed(criteria=[{"name": "tone", "question": "Calm?"}])
    with pytest.raises(RedraftError, match="something new"):
        trials.replay(current(), RECORDED, versions.save(current(), rubric, "Ann").id, "Ann")


def test_the_demos_history_is_made_once():
    store(lenient_rows())
    for _ in range(2):
        add_history(current())
    found = versions.read_history(current(), "grounded")
    assert (found.current.origin, len(found.releases)) == ("shipped", 2)
    assert [each.result.outcome for each in found.replays] == ["worse", "recommended"]


def test_on_the_grounding_data_a_refit_helps_and_bad_candidates_are_turned_down(
    public_data, tmp_path, monkeypatch
):
    # A check gives the same findings each time, and every draft is judged under seven rubrics.
    for name, check in CHECKS.items():
        monkeypatch.setitem(CHECKS, name, cache(check))
    remembered = cache(grounding.compare_claims)
    for module in (grounding, checks_score):
        monkeypatch.setattr(module, "compare_claims", remembered)
    file = public_data / "grounding" / "ragtruth_qa.jsonl"
    results = {name: result for name, _, result in candidates(file, tmp_path / "trial")}
    assert results["no figures check"].outcome == "worse"
    assert (results["pass at 1"].outcome, results["refit from 0.8"].outcome) == ("worse", "recommended")
