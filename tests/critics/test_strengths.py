"""What each strength of finding may do beside a model."""

import pytest

from redraft.models import ScriptedModel, read_section
from redraft.records import Source, Task
from tests.loop.driving import RUBRIC, finish, roles_with
from tests.stub_server import finding, report

SOURCE = "The wall cost £20 million. Each of its three towers has 46 steps. It is old."
TASK = Task(sources=[Source(text=SOURCE)])
ABSENT = "Visitors climb 139 stairs, counting the doorstep."
TRACED = {"quote": "139", "evidence": ["three towers has 46 steps"], "working": "3 x 46, plus one."}


def assess(draft, *replies, rubric=RUBRIC):
    model = ScriptedModel(replies)
    return roles_with(rubric, "model", model).critic.assess(TASK, draft), model.requests[0]


def clearing(*cleared, findings=(), **fields):
    return report(*findings, **fields) | {"cleared": list(cleared)}


def test_an_absent_figure_is_put_to_the_model_which_may_show_where_it_comes_from():
    found, request = assess(ABSENT, clearing(TRACED))
    assert "139" in read_section(request.messages, "not found in the sources")
    assert "cleared" in request.reply_schema["required"]
    assert (found.verdict, found.score, found.findings[0].blocking) == ("pass", 1, False)
    assert "3 x 46" in found.findings[0].unverified


@pytest.mark.parametrize("evidence", [[], ["It has 139 stairs."], ["It is old."]])
def test_it_stands_unless_the_model_quotes_a_figure_of_the_sources(evidence):
    assert assess(ABSENT, clearing(TRACED | {"evidence": evidence}))[0].verdict == "fail"


def test_a_contradicted_figure_cannot_be_cleared_and_shows_in_the_score():
    cleared = {"quote": "£30 million", "evidence": ["The wall cost £20 million."]}
    found, request = assess("The wall cost £30 million.", clearing(cleared))
    assert (found.verdict, found.findings[0].strength) == ("fail", "contradicted")
    assert found.score <= 0.5
    assert "cleared" not in request.reply_schema["properties"]


def test_a_doubt_is_only_a_hint():
    found, request = assess("The wall took six weeks.", report())
    assert "six weeks" in read_section(request.messages, "hints")
    assert (found.verdict, found.findings) == ("pass", ())


@pytest.mark.parametrize(("tracing", "verdict"), [({"a"}, "fail"), ({"a", "b"}, "pass")])
def test_a_panel_clears_by_its_quorum(tracing, verdict):
    rubric = RUBRIC.changed(panel={"members": [{"name": each, "focus": each} for each in "abc"]})
    model = ScriptedModel(
        lambda asked: clearing(*[TRACED] * (read_section(asked.messages, "your role") in tracing))
    )
    assert roles_with(rubric, "model", model).critic.assess(TASK, ABSENT).verdict == verdict


def test_what_was_cleared_stays_cleared_in_the_next_round():
    model = ScriptedModel([clearing(TRACED, findings=[finding("amazing")]), ABSENT, report()])
    outcome = finish(roles_with(RUBRIC, "model", model), task=TASK, draft=f"{ABSENT} It is amazing.")
    assert (outcome.kept, outcome.stop.reason) == ([True, True], "no_material_defect")
