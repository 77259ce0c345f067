import pytest

from redraft.errors import RedraftError
from redraft.launcher import RUBRICS
from redraft.loop.strategies.consistency import normalise_answer, read_answer
from redraft.rubrics import parse_rubric
from tests.strategies.playing import COST, STEPS, counts, playing, rubric_with, run
from tests.stub_server import error, finding, report

WRONG = "The wall cost £30 million."


def test_a_candidate_that_fails_a_required_check_never_wins_on_score():
    critic = [report(score=1), report(finding("steps", "coverage"), score=0.1)]
    rubric = rubric_with("best_of_n", {"max_revisions": 0}, samples=2)
    result, seen = run(rubric, playing(writer=[WRONG, STEPS], critic=critic))
    loser, winner = result.rounds[0].candidates
    assert loser.assessment.verdict == winner.assessment.verdict == "fail"
    assert loser.assessment.score <= 0.5
    assert (winner.chosen, loser.chosen, result.final.draft) == (True, False, STEPS)
    assert "required check figures" in loser.reason
    assert result.stop.reason == "max_revisions"
    assert [each.body["temperature"] for each in seen if each.role == "writer"] == [0.8, 0.8]


def test_the_winner_goes_on_to_be_revised_and_twins_are_assessed_once():
    result, seen = run(rubric_with("best_of_n"))
    assert counts(seen) == {"writer": 3, "critic": 2, "reviser": 1}
    assert "No assessed candidate is free" in result.rounds[0].candidates[0].reason
    assert [each.assessment.verdict for each in result.rounds] == ["fail", "pass"]


def test_an_unusable_critique_costs_only_that_candidate():
    script = playing(writer=[COST, STEPS], critic=["No.", "No."])
    result, _ = run(rubric_with("best_of_n", samples=2), script)
    assert result.final.draft == STEPS
    assert result.rounds[0].candidates[0].assessment.score is None


def test_a_failed_call_picks_no_winner():
    result, _ = run(rubric_with("best_of_n"), playing(writer=[COST, STEPS], critic=[report(), error(418)]))
    assert (result.rounds, result.stop.reason) == ((), "model_error")


def test_a_budget_picks_among_the_candidates_so_far_and_says_so():
    result, _ = run(rubric_with("best_of_n", {"max_cost": 0.5}), playing(writer=[WRONG, COST]))
    assert "allowed 2 of the 3" in result.rounds[0].candidates[1].reason
    assert result.final.draft == COST


def test_a_given_draft_is_round_0_whatever_the_strategy():
    result, seen = run(rubric_with("best_of_n"), draft=COST)
    assert (result.rounds[0].author, counts(seen)) == ("given", {"critic": 1})


def test_the_majority_answer_wins_and_every_sample_is_kept():
    samples = ["Answer: 64", "I count.\nAnswer: 46", "**Answer:** 46.0", "Hm.\nNo idea.", "46."]
    result, _ = run(rubric_with("self_consistency"), playing(answer=samples))
    tally = result.rounds[0].tally
    assert [(each.answer, len(each.replies)) for each in tally.choices] == [("46", 3), ("64", 1)]
    assert tally.outcome == "3 of 5 samples agree. 1 could not be read."
    assert (result.final.draft, tally.spoiled, tally.tie) == ("46", ("Hm.\nNo idea.",), False)


def test_a_tie_goes_to_a_person_even_when_the_critic_passes_it():
    result, _ = run(rubric_with("self_consistency", samples=4), playing(answer=["Yes", "No", "no", "yes"]))
    assert result.rounds[0].assessment.verdict == "pass"
    assert result.stop.reason == "needs_human" and "tied 2 ways" in result.stop.detail


def test_a_plurality_is_not_called_a_majority():
    result, _ = run(rubric_with("self_consistency"), playing(answer=list("abbcd")))
    assert "not a majority" in result.rounds[0].tally.outcome


def test_prose_cannot_be_voted_on():
    result, _ = run(rubric_with("self_consistency"), playing(answer=lambda _: "One.\n\nTwo."))
    assert result.stop.reason == "model_error" and "best-of-N" in result.stop.detail


@pytest.mark.parametrize(("one", "other"), [("£1,000", "£1000.00"), ("“Yes.”", "yes"), ("−5", "-5")])
def test_answers_agree_despite_their_form(one, other):
    assert normalise_answer(one) == normalise_answer(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [("5", "-5"), ("5", ".5"), ("10", "100"), ("5%", "5"), ("C", "C++"), ("1.10.2", "1.1.2")],
)
def test_different_answers_stay_apart(one, other):
    assert normalise_answer(one) != normalise_answer(other)


def test_the_last_stated_answer_counts():
    assert read_answer("Answer: no\nOn reflection, it is. Final answer: yes") == "yes"


@pytest.mark.parametrize(
    ("table", "complaint"),
    [
        ('kind = "best_of_n"\nsamples = 1', "strategy: best_of_n needs at least 2"),
        ('kind = "best_of_n"\napprove_plan = true', "approve_plan needs the strategy plan"),
        ("samples = 3", "samples needs the strategy"),
        ('kind = ["plan"]', "strategy.kind"),
    ],
)
def test_a_faulty_strategy_is_refused_by_name(table, complaint):
    with pytest.raises(RedraftError, match=complaint):
        parse_rubric(f"{(RUBRICS / 'grounded.toml').read_text()}\n[strategy]\n{table}", "mine.toml")
