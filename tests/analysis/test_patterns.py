import pytest

from redraft.analysis.overview.outcomes import count_outcomes
from redraft.analysis.overview.stop_patterns import find_patterns
from tests.analysis.builders import draft, facts, run, said


def suggested(stops, labels=(), final="pass"):
    """Two-round runs with these stop reasons; the first few final drafts get one label each."""
    runs = [run(str(i), draft(0, "fail"), draft(1, final), stop=stop) for i, stop in enumerate(stops)]
    decisions = {(str(i), 1): said(verdict) for i, verdict in enumerate(labels)}
    return " ".join(
        f"{each.suggests} {each.evidence}" for each in find_patterns(count_outcomes(facts(runs, decisions)))
    )


@pytest.mark.parametrize(
    ("stops", "expected"),
    [
        (["revision_not_better"] * 4 + ["plateau"] * 2, "cannot fix what the critic finds. 4 of 6"),
        (["max_revisions"] * 5 + ["unrecorded", None] * 9, "the rubric is unstable. 5 of 5"),
        (["repeated_draft", "repeated_defect"] * 2 + ["plateau"], "going in circles. 4 of 5"),
        (["model_error"] * 2 + ["verified_success"] * 4, "Model calls are failing"),
        (["revision_not_better", "max_revisions"] * 3, "Nothing stands out"),
        (["revision_not_better"] * 4, "too early"),
        (["unrecorded"] * 9, "do not say why they stopped"),
        (["no_material_defect"] * 5, "only on the critic's word"),
    ],
)
def test_stop_reasons_suggest_a_cause(stops, expected):
    assert expected in suggested(stops)


def test_passes_that_fail_review_mean_a_complacent_critic():
    assert suggested(["no_material_defect"] * 9, ["fail"] * 3 + ["pass"] * 2) == (
        "The critic looks complacent. Of 5 reviewed runs that ended on no material defect, 3 failed review."
    )


def test_complacency_shows_without_stop_reasons():
    assert "Of 3 reviewed drafts that it passed, 3 failed" in suggested(["unrecorded"] * 3, ["fail"] * 3)


@pytest.mark.parametrize("labels", [["fail"] * 2, ["fail"] * 3 + ["pass"] * 17])
def test_a_few_misses_are_no_pattern(labels):
    assert suggested(["no_material_defect"] * 20, labels).startswith("Nothing stands out")


def test_doubts_about_the_critic_come_before_the_loop():
    text = suggested(["max_revisions"] * 5, ["pass"] * 3, final="fail")
    assert text.startswith("The critic raises false alarms.")
    assert "revision limit" in text


def test_a_limit_of_no_revisions_does_not_blame_the_stopping_rules():
    runs = [run(str(i), draft(0, "fail"), stop="max_revisions") for i in range(6)]
    assert [each.suggests for each in find_patterns(count_outcomes(facts(runs)))] == [
        "These runs were only assessed."
    ]
