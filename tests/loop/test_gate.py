import pytest

from redraft.models import ScriptedModel
from redraft.records import Scope, Source, Task
from tests.loop.driving import RUBRIC, TASK, finish, roles_with
from tests.stub_server import finding, report

HYPE = finding("It is amazing", "coverage")


def ruling(old, new, before=None, after=None, scope=None, task=TASK):
    """The revision as the gate leaves it. Unless told otherwise, the critic thinks it perfect."""
    rubric = RUBRIC.with_limits(max_revisions=1).model_copy(update={"scope": scope or Scope()})
    model = ScriptedModel([before or report(HYPE), new, after or report()])
    return finish(roles_with(rubric, "model", model), rubric, task, draft=old).rounds[1]


@pytest.mark.parametrize(
    ("old", "new", "options", "why"),
    [
        ("It cost £20 million. It is amazing.", "It cost £25 million.", {}, "blocking criterion figures"),
        (
            "It is amazing. It is a wall.",
            "It is a gold wall.",
            {"before": report(HYPE, score=0.1), "after": report(finding("gold"), score=0.9)},
            "blocking criterion support",
        ),
        ("It has 99 gates. It has 7 owls.", "It has 300 bats.", {"before": report()}, "adds a blocking"),
        ("It is a wall [1]. It is amazing.", "It is a wall.", {}, "drops the citation [1]"),
        (
            "Mind the gap. It is amazing.",
            "Take care.",
            {"before": report(HYPE, preserve=["Mind the gap"])},
            "preserved",
        ),
        ("I could not find the date. It is amazing.", "It opened last spring.", {}, "guess"),
        (
            "A wall.\n\nIt is amazing.",
            "One wall.\n\nIt stands.",
            {"scope": Scope(edits="paragraph")},
            "paragraph",
        ),
        ("A wall. It is amazing.", "One wall. It stands.", {"scope": Scope(edits="sentence")}, "sentence"),
        ("A wall. It is amazing.", "Stones stand here.", {"scope": Scope(max_change=0.3)}, "allows 30%"),
    ],
)
def test_a_regression_is_refused_whatever_its_score(old, new, options, why):
    revision = ruling(old, new, **options)
    assert (revision.kept, revision.regression) == (False, True)
    assert why in revision.gate


@pytest.mark.parametrize(
    ("old", "new", "options"),
    [
        ("A wall stands. It is amazing [1].", "A wall stands.", {}),
        ("It is a wall [4].", "It is a wall.", {"before": report()}),
        ("A wall. It is amazing.", "A wall.", {"before": report(HYPE, preserve=["It is amazing", "Absent"])}),
        ("I could not find the date. It is amazing.", "I could not confirm the date.", {}),
        ("I could not find the cost.", "It cost £20 million.", {"before": report(finding("could not find"))}),
        ("A wall. It is amazing. Go.", "A wall. It stands. Go.", {"scope": Scope(edits="sentence")}),
    ],
)
def test_a_change_that_a_finding_called_for_is_no_regression(old, new, options):
    assert ruling(old, new, **options).kept


@pytest.mark.parametrize(("new", "kept"), [("It is a wall.", False), ("It is a wall [1].", True)])
def test_a_citation_by_id_is_held_like_one_by_number(new, kept):
    task = Task(sources=(Source(id="minutes", text="It is a wall."),))
    assert ruling("It is a wall [minutes]. It is amazing.", new, task=task).kept is kept


@pytest.mark.parametrize(("score", "kept"), [(0.4, False), (0.5, False), (0.505, False), (0.6, True)])
def test_a_revision_that_mends_nothing_must_raise_the_score_by_the_minimum(score, kept):
    old, new = "A wall. It is amazing.", "A tall wall. It is amazing."
    revision = ruling(old, new, report(HYPE, score=0.5), report(HYPE, score=score))
    assert (revision.kept, revision.regression) == (kept, False)


def test_a_pass_beats_a_fail_with_a_higher_score():
    assert ruling("A wall. It is amazing.", "A wall.", report(HYPE, score=0.9), report(score=0.6)).kept


@pytest.mark.parametrize(
    ("old", "kept"),
    [
        ("def first(rows):\n    # It is amazing\n    return rows[1]", True),
        ("// It is amazing\nconst first = rows[1];", True),
        ("It is amazing.\nThe wall(s) held, at p = q [1].", False),
        ("It is amazing.\nThe wall held [1].\n```\na = b\nc = d\ne = f\n```", False),
    ],
)
def test_a_subscript_in_code_is_no_citation(old, kept):
    revision = ruling(old, old.replace("[1]", "").replace("It is amazing", "Plain"))
    assert (revision.kept, "citation" in revision.gate) == (kept, not kept)


@pytest.mark.parametrize(("quote", "kept"), [("[1]", True), ("is a wall [1]", False)])
def test_a_critic_may_fault_a_citation_by_quoting_it_alone(quote, kept):
    task = Task(sources=(Source(text="Rain fell."), Source(text="It is a wall.")))
    assert ruling("It is a wall [1].", "It is a wall [2].", report(finding(quote)), task=task).kept is kept


@pytest.mark.parametrize(
    ("unknown", "new", "kept"),
    [
        ("who designed it", "It has 46 steps. A local firm designed it.", False),
        ("how many steps it has", "It has 46 steps.", True),
        ("the number of stairs", "There are 46 stairs. Do come again.", True),
    ],
)
def test_an_omission_excuses_only_the_admission_that_it_answers(unknown, new, kept):
    omission = finding(None, "coverage", problem="It omits the steps.", evidence="It has 46 steps.")
    revision = ruling(f"I could not find {unknown}.", new, report(omission))
    assert (revision.kept, "guess" in revision.gate) == (kept, not kept)
