import json

from redraft.analysis.report.stats import compute_stats
from tests.analysis.builders import draft, facts, run, said


def test_the_stories_give_the_reference_figures(public_data):
    with (public_data / "runs" / "stories.jsonl").open(encoding="utf-8") as lines:
        rounds = {row["id"]: row["rounds"][0] for row in map(json.loads, lines)}
    stories = facts(
        [run(id, draft(0, round_["verdict"])) for id, round_ in rounds.items()],
        {(id, 0): said(*(label["verdict"] for label in round_["labels"])) for id, round_ in rounds.items()},
    )
    assert compute_stats(stories).model_dump(mode="json") == {
        "runs": 504,
        "rounds": 504,
        "stop_reasons": {"unrecorded": 504},
        "verdicts": {"pass": 398, "fail": 106, "unknown": 0},
        "agreement": {"n": 504, "tp": 101, "fp": 5, "fn": 328, "tn": 70, "accuracy": 0.3393, "kappa": 0.0608},
        "reviewers": {"alpha": 0.1416, "fleiss": 0.1410},
        "pass_rate": {"critic": 0.7897, "corrected": None},
    }


def test_with_no_runs_every_figure_is_null():
    assert compute_stats(facts([])).model_dump(mode="json") == {
        "runs": 0,
        "rounds": 0,
        "stop_reasons": {},
        "verdicts": {"pass": 0, "fail": 0, "unknown": 0},
        "agreement": {"n": 0, "tp": 0, "fp": 0, "fn": 0, "tn": 0, "accuracy": None, "kappa": None},
        "reviewers": {"alpha": None, "fleiss": None},
        "pass_rate": {"critic": None, "corrected": None},
    }


def test_what_is_missing_is_not_counted():
    result = compute_stats(facts([run("a", draft(0, None), stop=None), run("b", stop=None)]))
    assert (result.rounds, sum(result.verdicts.values())) == (1, 0)
    assert result.stop_reasons == {"unfinished": 2}


def test_the_pass_rate_is_over_last_kept_drafts_and_an_unknown_is_no_fail():
    runs = [
        run("a", draft(0, "fail"), draft(1, "pass"), draft(2, "fail", kept=False)),
        run("b", draft(0, "fail")),
        run("c", draft(0, "unknown")),
    ]
    assert compute_stats(facts(runs)).pass_rate.critic == 0.5


def test_a_decision_counts_only_in_its_own_batch():
    runs = [run("a", draft(0, "pass")), run("a", draft(0, "fail"), batch="other")]
    agreement = compute_stats(facts(runs, {("a", 0): said("fail")})).agreement
    assert (agreement.n, agreement.fn) == (1, 1)
