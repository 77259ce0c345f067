"""Each stop reason, reached through the real client."""

import time
from dataclasses import replace
from types import SimpleNamespace

import pytest

from redraft.models import ModelError, ScriptedModel
from redraft.records import Call
from tests.loop.driving import RUBRIC, finish, roles_with, served_roles, through_client
from tests.stub_server import StubServer, error, finding, play_roles, report

A, B, C = "The wall is huge, pink and old.", "The wall is pink and old.", "The wall is old."
HUGE = finding("huge", problem="No size is given.")
PINK = finding("pink", problem="Its colour was invented.")
OLD = finding("old", problem="Nobody dates it.")
UNSURE = [{"criterion": name, "verdict": "unknown"} for name in ("support", "coverage")]


def rated(score, *findings):
    return report(*findings, score=score)


STOPS = [
    ("no_material_defect", {}, [report()], [True]),
    ("no_material_defect", {}, [rated(0.5, HUGE), B, report()], [True, True]),
    ("model_error", {}, [error(401)], [True]),
    ("model_error", {}, ["Fine.", "Really fine."], [True]),
    ("model_error", {}, [rated(0.5, HUGE), error(429, code="insufficient_quota")], [True]),
    ("model_error", {}, [rated(0.5, HUGE), B, error(401)], [True, False]),
    ("needs_evidence", {}, [{"criteria": UNSURE, "missing": ["The survey"]}], [True]),
    ("needs_human", {}, [{"criteria": UNSURE}], [True]),
    ("needs_human", {}, [report(finding("gold-plated"))], [True]),
    ("repeated_draft", {}, [rated(0.5, HUGE), A.replace(" ", "  ")], [True, False]),
    ("repeated_draft", {}, [rated(0.4, HUGE), B, rated(0.6, PINK), A], [True, True, False]),
    (
        "repeated_defect",
        {},
        [
            *(rated(0.2, HUGE), B, rated(0.4, PINK), "The wall is vast and old."),
            rated(0.6, finding("vast", problem="No size is given anywhere.")),
        ],
        [True, True, True],
    ),
    ("repeated_defect", {}, [rated(0.2, OLD), B, rated(0.4, OLD), C, rated(0.6, OLD)], [True, True, True]),
    (
        "revision_not_better",
        {},
        [rated(0.5, HUGE), B, rated(0.5, PINK), C, rated(0.3, OLD)],
        [True, False, False],
    ),
    ("plateau", {}, [rated(0.5, HUGE), B, rated(0.525, PINK), C, rated(0.55, OLD)], [True, True, True]),
    ("cost_budget", {"max_tokens": 10}, [], [True]),
    ("cost_budget", {"max_cost": 0.4}, [rated(0.4, HUGE), B, rated(0.6, PINK)], [True, True]),
    ("max_revisions", {"max_revisions": 0}, [rated(0.5, HUGE)], [True]),
    ("max_revisions", {"max_revisions": 1}, [rated(0.4, HUGE), B, rated(0.6, PINK)], [True, True]),
]


@pytest.mark.parametrize(("reason", "limits", "script", "kept"), STOPS, ids=[row[0] for row in STOPS])
def test_the_loop_stops_and_says_why(reason, limits, script, kept):
    outcome = through_client(script, RUBRIC.with_limits(**limits), draft=A)
    assert (outcome.stop.reason, outcome.kept) == (reason, kept)
    assert outcome.stop.detail
    assert sum(len(part.calls) for part in (*outcome.rounds, outcome.stop)) == len(script)


def test_a_revision_that_the_budget_leaves_unassessed_is_stored_and_not_kept():
    outcome = through_client([rated(0.5, HUGE), B], RUBRIC.with_limits(max_cost=0.3), draft=A)
    assert (outcome.stop.reason, outcome.kept) == ("cost_budget", [True, False])


def test_a_reply_is_cut_off_at_the_end_of_the_token_budget():
    rubric = RUBRIC.with_limits(max_tokens=2_000)
    call = Call(role="critic", model="scripted", seconds=0, input_tokens=900, output_tokens=2_000)
    model = ScriptedModel([ModelError("The reply was cut off.", call=call)])
    outcome = finish(roles_with(rubric, "model", model), rubric, draft=A)
    assert outcome.stop.reason == "cost_budget"
    assert 0 < model.requests[0].max_tokens < 2_000


def test_the_time_limit_stops_a_slow_model():
    def slowly(seen):
        time.sleep(0.02)
        return play_roles(seen)

    rubric = RUBRIC.with_limits(max_seconds=0.01)
    with StubServer(slowly) as stub:
        outcome = finish(served_roles(stub, rubric), rubric, draft="It is amazing. It is a wall.")
    assert (outcome.stop.reason, len(stub.requests)) == ("latency_budget", 1)


def test_cancelling_makes_no_further_call():
    with StubServer([rated(0.5, HUGE), B]) as stub:
        outcome = finish(served_roles(stub), draft=A, cancelled=lambda: bool(stub.requests))
    assert (outcome.stop.reason, len(stub.requests)) == ("cancelled", 1)


def test_a_pass_that_its_critic_confirms_is_a_verified_success():
    with StubServer([report()]) as stub:
        roles = served_roles(stub)

        def confirmed(*arguments):
            return roles.critic.assess(*arguments).model_copy(update={"confirmed_by": "the tests"})

        outcome = finish(replace(roles, critic=SimpleNamespace(assess=confirmed)), draft=A)
    assert outcome.stop.reason == "verified_success"


def test_each_role_has_its_own_call():
    with StubServer() as stub:
        outcome = finish(served_roles(stub))
    assert [seen.role for seen in stub.requests] == ["writer", "critic", "reviser", "critic"]
    assert outcome.rounds[1].draft == "The wall cost £20 million. It has 46 steps."
    assert (outcome.rounds[1].resolved, outcome.stop.reason) == ((0,), "no_material_defect")


def test_after_a_refusal_the_reviser_starts_again_from_the_kept_draft():
    with StubServer(
        [rated(0.5, HUGE), "The wall is blue.", rated(0.3, finding("blue")), B, report()]
    ) as stub:
        outcome = finish(served_roles(stub), draft=A)
    assert stub.requests[3].section("draft") == A
    assert "blue" in stub.requests[3].section("refused attempts")
    assert (outcome.kept, outcome.rounds[2].parent) == ([True, False, True], 0)
