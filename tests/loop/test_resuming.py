import json

import pytest

from redraft.loop import build_roles
from redraft.models import ModelError, ScriptedModel
from redraft.records import Round, Task
from tests.loop.driving import RUBRIC, TASK, finish, roles_with, through_client
from tests.stub_server import completion, error, finding, report

DRAFT = "The wall is huge and pink."
SCRIPT = [
    report(finding("huge"), score=0.4),
    "The wall is blue and pink.",
    report(finding("blue"), score=0.2),
    "The wall is pink.",
    report(finding("pink", problem="Its colour was invented."), score=0.6),
    "The wall stands.",
    report(),
]


def scripted(replies, rubric=RUBRIC, **options):
    model = ScriptedModel(replies)
    return finish(roles_with(rubric, "model", model), rubric, **options), model.requests


@pytest.mark.parametrize("saved", [1, 2, 3, 4])
def test_a_resumed_run_ends_the_same_and_repeats_no_call(saved):
    whole, requests = scripted(SCRIPT, draft=DRAFT)
    paid = 2 * saved - 1
    rest, later_requests = scripted(SCRIPT[paid:], earlier=whole.rounds[:saved])
    assert (rest.rounds, rest.stop) == (whole.rounds[saved:], whole.stop)
    assert later_requests == requests[paid:]


@pytest.mark.parametrize(("answered", "rest"), [(0, [report()]), (2, SCRIPT[-2:])])
def test_a_failed_call_is_tried_again_and_uses_no_revision(answered, rest):
    rubric = RUBRIC.with_limits(max_revisions=1)
    broken, _ = scripted([*SCRIPT[:answered], ModelError("Down.")], rubric, draft=DRAFT)
    resumed, _ = scripted(rest, rubric, earlier=broken.rounds)
    assert (broken.stop.reason, resumed.stop.reason) == ("model_error", "no_material_defect")


def test_a_new_source_resumes_a_run_that_needed_evidence():
    roles = build_roles(RUBRIC, "checks", {})
    waiting = finish(roles, task=Task(), draft="The wall cost £30 million.")
    assert waiting.stop.reason == "needs_evidence"
    assert finish(roles, task=Task(), earlier=waiting.rounds).rounds == []
    resumed = finish(roles, task=TASK, earlier=waiting.rounds)
    assert [round_.number for round_ in resumed.rounds] == [1, 2]
    assert resumed.rounds[-1].draft == "The wall cost £20 million."


def test_a_draft_with_no_assessment_is_assessed_first():
    outcome = finish(build_roles(RUBRIC, "checks", {}), earlier=[Round(number=0, draft="It has 46 steps.")])
    assert (outcome.rounds[0].parent, outcome.stop.reason) == (0, "no_material_defect")


def test_earlier_calls_count_against_the_budget():
    first, _ = scripted(SCRIPT, RUBRIC.with_limits(max_revisions=1), draft=DRAFT)
    used = sum(call.characters for round_ in first.rounds for call in round_.calls) // 4
    resumed, requests = scripted(SCRIPT[3:], RUBRIC.with_limits(max_tokens=used), earlier=first.rounds)
    assert (resumed.stop.reason, requests) == ("cost_budget", [])


@pytest.mark.parametrize(
    ("max_cost", "rest", "reason"),
    [(5, SCRIPT[-2:], "no_material_defect"), (0.55, SCRIPT[-2:-1], "cost_budget")],
)
def test_a_call_of_unknown_cost_counts_as_the_dearest_and_does_not_bar_a_resume(max_cost, rest, reason):
    rubric = RUBRIC.with_limits(max_cost=max_cost)
    broken = through_client([*SCRIPT[:2], error(502)], rubric, draft=DRAFT)
    resumed = through_client(rest, rubric, earlier=broken.rounds)
    assert (broken.stop.reason, resumed.stop.reason) == ("model_error", reason)


def test_a_server_that_reports_no_tokens_cannot_be_held_to_a_cost():
    reply = completion(json.dumps(SCRIPT[0]), usage=None)
    _, stop = through_client([reply], RUBRIC.with_limits(max_cost=5), draft=DRAFT)
    assert (stop.reason, "reports no tokens" in stop.detail) == ("cost_budget", True)
