"""Between equal verdicts: repeated scores, and the pairwise judge."""

import json
from collections import Counter

import pytest

from redraft.critics.pairwise import PairwiseJudge
from redraft.loop.gate import ByJudge
from redraft.models import Endpoint, connect
from redraft.models.protocol import ask_directly
from redraft.records import Round, Task
from tests.loop.driving import RUBRIC, through_client
from tests.stub_server import StubServer, error, finding, report

OLD, NEW = "The wall is huge and pink.", "The wall is pink."
ONCE = RUBRIC.with_limits(max_revisions=1)
PAIRWISE = ONCE.changed(gate={"by": "pairwise"})
THRICE = ONCE.changed(gate={"repeats": 3}, checks=(), criteria=ONCE.critic_criteria)
# The revision scores worse, so only the judge can be what keeps it.
REVISED = [report(finding("huge"), score=0.6), NEW, report(finding("pink"), score=0.5)]


def scoring(*scores):
    return [report(finding("pink"), score=score) for score in scores]


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [((0.2, 0.5, 0.8), (0.9, 0.6, 0.3), False), ((0.49, 0.5, 0.51), (0.59, 0.6, 0.61), True)],
)
def test_the_same_gain_is_kept_only_beyond_the_noise(old, new, kept):
    rounds, _ = through_client([*scoring(*old), NEW, *scoring(*new)], THRICE, draft=OLD)
    assert [(each.assessment.scores, each.assessment.score) for each in rounds] == [(old, 0.5), (new, 0.6)]
    assert (rounds[1].kept, "noise" in rounds[1].gate) == (kept, True)


def test_a_failed_repeat_is_not_a_low_score():
    (round_,), stop = through_client([*scoring(0.9), error(401)], THRICE, draft=OLD)
    assert (round_.assessment.score, stop.reason) == (None, "model_error")


@pytest.mark.parametrize(
    ("said", "winners"),
    [
        (["b", "a"], ["new", "new"]),
        (["a", "a"], ["old", "new"]),
        (["b", "b"], ["new", "old"]),
        (["b", "tie"], ["new", "tie"]),
        (["both", "neither", "a"], ["unknown", "new"]),
    ],
)
def test_the_old_draft_stays_unless_the_new_wins_both_orders(said, winners):
    (_, revision), _ = through_client([*REVISED, *({"better": each} for each in said)], PAIRWISE, draft=OLD)
    assert [(pick.first, pick.winner) for pick in revision.picks] == [
        ("old", winners[0]),
        ("new", winners[1]),
    ]
    assert revision.kept == (winners == ["new", "new"])
    assert sum(call.role == "judge" for call in revision.calls) == len(said)


def test_the_judge_is_not_asked_about_a_regression():
    script = [report(finding("huge")), "The wall cost £90 million.", report()]
    (_, revision), _ = through_client(script, PAIRWISE, draft=OLD)
    assert (revision.regression, revision.picks) == (True, ())


def test_a_failed_judge_loses_no_round_and_uses_no_revision():
    broken, stop = through_client([*REVISED, error(401)], PAIRWISE, draft=OLD)
    assert (stop.reason, broken[1].kept, len(broken[1].calls)) == ("model_error", False, 3)
    resumed, _ = through_client([*REVISED[1:], {"better": "b"}, {"better": "a"}], PAIRWISE, earlier=broken)
    assert [(each.draft, each.kept) for each in resumed] == [(NEW, True)]


@pytest.mark.parametrize(
    ("judge", "subset", "published"),
    [
        ("GPT-4", "Natural", (100, 95, 96, 93, 95)),
        ("GPT-4", "Neighbor", (134, 104, 107, 101, 125)),
        ("ChatGPT", "Natural", (100, 80, 83, 67, 71)),
        ("ChatGPT", "Neighbor", (134, 30, 22, 7, 96)),
    ],
)
def test_replaying_llmbar_gives_its_published_table(public_data, judge, subset, published):
    """The better output is the revision, so the gate keeps it when the judge is right in both orders."""

    def as_recorded(seen):
        shown = [seen.section("draft a"), seen.section("draft b")]
        winner = row["winners"][judge][shown != [row["output_1"], row["output_2"]]]
        return {"better": "ab"[shown.index(row[f"output_{winner}"])]}

    rows = map(json.loads, (public_data / "judges" / "llmbar.jsonl").read_bytes().splitlines())
    table = Counter()
    with StubServer(as_recorded) as stub:
        gate = ByJudge(PairwiseJudge(RUBRIC, connect(Endpoint(judge, stub.base_url))))
        for row in (each for each in rows if each["subset"] == subset):
            better = int(row["better"])
            old, new = (Round(number=0, draft=row[f"output_{at}"]) for at in (3 - better, better))
            ruling = gate(Task(prompt=row["task"]), old, new, ask_directly)
            first, swapped = ruling.picks if better == 2 else reversed(ruling.picks)
            right = {"first": first.winner == "new", "swapped": swapped.winner == "new"}
            table.update(pairs=1, **right, both=ruling.kept, same=first.winner == swapped.winner)
    assert tuple(table[column] for column in ("pairs", "first", "swapped", "both", "same")) == published
