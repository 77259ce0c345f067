import json
from math import isnan, nan

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from sklearn.metrics import precision_score, recall_score

from redraft.analysis.critic import bias
from redraft.analysis.critic.agreement import VerdictPair, measure_agreement
from redraft.analysis.critic.critique_stats import Critique, FindingSummary, critiques_of, measure_habits
from redraft.analysis.critic.finding_accuracy import ReviewedDraft, criterion_verdict, score_finders
from redraft.records import Assessment, Decision, Finding, Round, Run
from redraft.records.assessment import Pick
from tests.analysis.builders import draft

verdicts = st.sampled_from(["pass", "fail"])


@given(st.lists(st.tuples(st.integers(0, 8), verdicts, verdicts), min_size=1))
@example([(0, "pass", "pass")])
@example([(0, "fail", "fail"), (1, "pass", "fail")])
def test_the_rates_match_scikit_learn(rows):
    found = measure_agreement(
        [VerdictPair(*row) for row in rows]
        + [VerdictPair(0, "unknown", "fail"), VerdictPair(0, "fail", None)]
    )
    _, critic, human = zip(*rows, strict=True)

    def expected(score, label):
        value = score(human, critic, labels=[label], average=None, zero_division=nan)[0]
        return None if isnan(value) else value

    kept = expected(recall_score, "pass")
    assert found.precision.value == pytest.approx(expected(precision_score, "fail"))
    assert found.recall.value == pytest.approx(expected(recall_score, "fail"))
    assert found.phantom.value == pytest.approx(None if kept is None else 1 - kept)
    assert (found.agreement.unknown, found.recall.unknown, found.precision.unknown) == (2, 1, 1)
    assert found.kappa.value is None or found.kappa.low <= found.kappa.value <= found.kappa.high


def test_with_no_labels_nothing_is_defined():
    found = measure_agreement([])
    assert {each.value for each in found[1:]} == {None}


def finding(finder, criterion="support"):
    return FindingSummary((finder,), criterion, 3, True, False)


def mark(action, reviewer="a", **fields):
    question = {"missed": "missed", "all_marked": "complete", "override": "verdict"}.get(action, "finding")
    return Decision(id="d", run="r", round=0, reviewer=reviewer, action=action, question=question, **fields)


def reviewed(findings, *marks, human="fail"):
    return ReviewedDraft(draft(0, "fail"), Critique(0, "", "fail", 10, tuple(findings)), human, marks)


def test_only_marked_findings_count_and_only_complete_drafts_give_recall():
    complete = reviewed(
        [finding("model"), finding("figures check"), finding("model"), finding("model")],
        mark("real", finding=0),
        mark("wrong_severity", finding=1, severity=2),
        mark("false_alarm", finding=2),
        mark("missed", quote="abc", start=0, end=3),
        mark("missed", "b", quote="bcd", start=1, end=4),
        mark("all_marked"),
    )
    partial = reviewed([finding("model")], mark("real", finding=0), mark("missed", note="No date."))
    scores = {
        each.finder: (each.precision[:3], each.recall[:2]) for each in score_finders([complete, partial])
    }
    assert scores == {
        None: ((3, 4, 1), (2, 3)),
        "model": ((2, 3, 1), (1, 3)),
        "figures check": ((1, 1, 0), (1, 3)),
    }
    assert score_finders([reviewed([finding("model")])]) == []


@pytest.mark.parametrize(
    ("case", "verdict"),
    [
        (reviewed([]), None),
        (reviewed([], human="pass"), "pass"),
        (reviewed([finding("m")], mark("real", finding=0)), "fail"),
        (reviewed([finding("m")], mark("false_alarm", finding=0)), "pass"),
        (reviewed([finding("m", "style")], mark("real", finding=0)), None),
        (reviewed([], mark("override", verdict="fail", note="No.", scores={"support": 0.2})), "fail"),
        (reviewed([], mark("all_marked"), mark("missed", note="No date.")), None),
    ],
)
def test_a_criterion_is_judged_only_by_what_names_it(case, verdict):
    assert criterion_verdict(case, "support") == verdict


def test_a_failed_call_is_not_a_critique_with_no_findings():
    found = measure_habits([Critique(0, "", "fail", 5, (finding("m"),) * 2), Critique(1, "", "unknown", 5)])
    assert (found.objects[:3], found.findings.value, found.evidence.value, found.fixes.value) == (
        (1, 1, 1),
        2,
        2,
        0,
    )


def test_retest_variance_is_within_drafts():
    looks = [Critique(at, "", "pass", 5, scores=s) for at, s in enumerate([(0.1, 0.3), (0.9, 0.9), (0.5,)])]
    found = bias.measure_retest(looks)
    assert (found.variance.value, found.variance.n, found.widest) == pytest.approx((0.01, 2, 0.2))


def test_a_liking_for_length_shows_beside_peoples():
    found = bias.measure_length_bias(
        [(Critique(n, "", "pass" if n >= 20 else "fail", n), "pass") for n in range(40)]
    )
    assert [each.value for half in found[1:] for each in half] == [0, 1, 1, 1]


@pytest.mark.parametrize(
    ("judge", "subset", "published"),
    [
        ("GPT-4", "Natural", (100, 95, 96, 93, 95)),
        ("GPT-4", "Neighbor", (134, 104, 107, 101, 125)),
        ("ChatGPT", "Natural", (100, 80, 83, 67, 71)),
        ("ChatGPT", "Neighbor", (134, 30, 22, 7, 96)),
    ],
)
def test_llmbar_gives_its_published_figures(public_data, judge, subset, published):
    with (public_data / "judges" / "llmbar.jsonl").open(encoding="utf-8") as lines:
        rows = [row for row in map(json.loads, lines) if row["subset"] == subset]
    sides = {1: "old", 2: "new"}
    duels = []
    for at, row in enumerate(rows):
        said = zip(("old", "new"), row["winners"][judge], strict=True)
        picks = [Pick(first=first, winner=sides.get(winner, "tie")) for first, winner in said]
        duels.append(bias.JudgedPair(at, picks, better=sides[row["better"]]))
    found = bias.measure_judge_bias(duels)
    rates = found.right_first, found.right_swapped, found.right_both, found.same
    assert (found.same.n, *(each.count for each in rates)) == published


def test_a_doubt_is_no_finding_and_keeps_its_place_for_marks():
    doubt = Finding(problem="Look here.", found_by="grounding check", unverified="Not sure.")
    fault = Finding(problem="Wrong sum.", found_by="figures check", severity=4)
    round_ = Round(number=0, draft="Text.", assessment=Assessment(verdict="fail", findings=(doubt, fault)))
    ((_, critique),) = critiques_of(Run(id="r", rounds=(round_,)), 0)
    found = measure_habits([critique])
    assert (found.findings.value, found.severities, found.doubts) == (1, {4: 1}, 1)
    marks = [
        Decision(id=action, run="r", round=0, reviewer="ann", question="finding", action=action, finding=at)
        for at, action in enumerate(["false_alarm", "real"])
    ]
    scores = score_finders([ReviewedDraft(draft(), critique, "fail", marks)])
    assert {each.finder: each.precision.value for each in scores} == {
        None: 1,
        "figures check": 1,
        "grounding check, doubts only": 0,
    }
