from redraft.analysis.overview.outcomes import Provenance, VerdictCounts, count_outcomes
from tests.analysis.builders import draft, facts, run, said

RUNS = [
    run("mended", draft(0, "fail"), draft(1, "pass"), stop="no_material_defect", critic="x", scripted=True),
    run("refused", draft(0, "fail"), draft(3, "fail", kept=False, regression=True), critic="y"),
    run("unsure", draft(0, "unknown"), critic="x", rubric_version="v2"),
    run("waiting", stop=None, critic="x"),
]


def test_the_loop_is_counted():
    loop = count_outcomes(facts(RUNS)).loop
    assert (loop.runs, loop.rounds, loop.total_revisions, loop.rejected, loop.regressions) == (4, 5, 2, 1, 1)
    assert loop.stops == {"no_material_defect": 1, "unrecorded": 2, None: 1}
    assert loop.revisions == {0: 1, 1: 2}
    assert (loop.first, loop.final) == (VerdictCounts(0, 2, 1, 0), VerdictCounts(1, 1, 1, 0))
    assert loop.final.pass_rate == 0.5


def test_review_moves_the_verdicts_of_final_drafts_only():
    decisions = {("mended", 1): said("fail"), ("refused", 3): said("pass"), ("unsure", 0): said("fail")}
    review = count_outcomes(facts(RUNS, decisions)).review
    assert review.final == VerdictCounts(0, 3, 0, 0)
    assert (review.overrides, review.drafts.n, review.no_defect_finals.fn) == (2, 2, 1)


def test_what_is_pooled_scripted_or_model_labelled_is_reported():
    decisions = {("mended", 0): said("fail", model_labelled=True), ("mended", 1): said("pass", "pass")}
    assert count_outcomes(facts(RUNS, decisions)).provenance == Provenance(
        critics=("x", "y"), rubric_versions=(None, "v2"), scripted=1, labels=3, model_labelled=1
    )
