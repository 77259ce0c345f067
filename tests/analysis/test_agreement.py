from itertools import permutations

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, cohen_kappa_score, confusion_matrix
from statsmodels.stats import inter_rater

from redraft.analysis.statistics.agreement_formulas import count_confusion, fleiss_kappa, krippendorff_alpha

verdicts = st.sampled_from(["pass", "fail"])


@st.composite
def full_panels(draw):
    """Votes on drafts that were each judged by the same number of reviewers."""
    size = draw(st.integers(2, 6))
    return [(passes, size - passes) for passes in draw(st.lists(st.integers(0, size), min_size=1))]


@given(st.lists(st.tuples(verdicts, verdicts), min_size=1))
@example([("pass", "fail")])
@example([("pass", "pass"), ("pass", "fail")])
def test_the_confusion_table_matches_scikit_learn(pairs):
    critic, human = zip(*pairs, strict=True)
    table = count_confusion(pairs)
    assert [[table.tn, table.fp], [table.fn, table.tp]] == confusion_matrix(
        human, critic, labels=["pass", "fail"]
    ).tolist()
    assert table.accuracy == pytest.approx(accuracy_score(human, critic))
    one_class = len({*critic, *human}) == 1
    assert table.kappa == (None if one_class else pytest.approx(cohen_kappa_score(human, critic)))


def test_unknowns_and_ties_are_left_out():
    table = count_confusion([("unknown", "fail"), (None, "pass"), ("fail", None)])
    assert (table.n, table.accuracy, table.kappa) == (0, None, None)


@given(full_panels())
def test_fleiss_kappa_matches_statsmodels(drafts):
    one_class = not all(map(sum, zip(*drafts, strict=True)))
    assert fleiss_kappa(drafts) == (None if one_class else pytest.approx(inter_rater.fleiss_kappa(drafts)))


@given(st.lists(st.lists(verdicts, max_size=5), max_size=12))
def test_alpha_matches_its_definition_by_pairs(drafts):
    paired = [draft for draft in drafts if len(draft) > 1]
    values = [value for draft in paired for value in draft]
    within = sum(sum(a != b for a, b in permutations(draft, 2)) / (len(draft) - 1) for draft in paired)
    overall = sum(a != b for a, b in permutations(values, 2))
    expected = pytest.approx(1 - within * (len(values) - 1) / overall) if overall else None
    assert krippendorff_alpha([(draft.count("pass"), draft.count("fail")) for draft in drafts]) == expected


@pytest.mark.parametrize("measure", [fleiss_kappa, krippendorff_alpha])
@pytest.mark.parametrize(
    "drafts", [[], [(1, 0), (0, 1)], [(3, 0), (2, 0)]], ids=["no labels", "one reviewer", "one class"]
)
def test_agreement_between_people_can_be_undefined(measure, drafts):
    assert measure(drafts) is None


@pytest.mark.parametrize("measure", [fleiss_kappa, krippendorff_alpha])
def test_unanimous_panels_of_different_sizes_agree_fully(measure):
    assert measure([(2, 0), (0, 5), (1, 0)]) == 1
