import pytest

from redraft.records import Assessment
from redraft.records.rubric import Thresholds
from redraft.rubrics import load_rubric
from redraft.tuning.refit import refit

GUESSED = load_rubric("grounded").changed(thresholds=Thresholds(pass_at=0.99, fail_under=0.99))


def refitted(tossups):
    """People split evenly at each of the scores in `tossups`, and agree everywhere else."""
    rows = [(0.1, "fail"), (0.9, "pass")] * 100
    rows += [(score, human) for score in tossups for human in ("pass", "fail")]

    def judge(rubric):
        return [Assessment(verdict=rubric.thresholds.verdict(score), score=score) for score, _ in rows]

    return refit(GUESSED, [human for _, human in rows], judge).thresholds


def test_scores_at_which_people_split_evenly_are_left_unknown():
    bounds = refitted([0.4, 0.45, 0.55, 0.6])
    assert [bounds.verdict(score) for score in (0.1, 0.4, 0.6, 0.9)] == ["fail", "unknown", "unknown", "pass"]


@pytest.mark.parametrize("tossups", [[], [0.5], [0.5] * 30], ids=["none", "too few", "too many"])
def test_otherwise_there_is_one_mark(tossups):
    bounds = refitted(tossups)
    assert 0.1 < bounds.fail_under == bounds.pass_at <= 0.9
