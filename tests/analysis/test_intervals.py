import random

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from statsmodels.stats.proportion import proportion_confint
from statsmodels.stats.weightstats import DescrStatsW

from benchmarks.coverage import SETTINGS, simulate
from redraft.analysis.critic.corrected_rate import Stratum, estimate_stratified
from redraft.analysis.statistics.intervals import Rate, mean, paired_difference, percent, rate

outcomes = st.sampled_from([True, False, None])


@given(st.lists(outcomes))
@example([])
@example([True] * 20)
@example([False, None])
def test_independent_items_match_statsmodels(values):
    found = rate(enumerate(values))
    count, unknown = values.count(True), values.count(None)
    n = len(values) - unknown
    bounds = proportion_confint(count, n, method="wilson") if n else (None, None)
    assert found == pytest.approx(Rate(count, n, unknown, *bounds))


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), min_size=1))
def test_an_interval_has_width_holds_its_rate_and_ignores_order(items):
    found = rate(items)
    assert 0 <= found.low <= found.value <= found.high <= 1
    assert found.low < found.high
    assert found == rate(reversed(items))


def test_copies_within_a_group_add_little_certainty():
    copied = rate((group, group < 15) for group in range(20) for _ in range(30))
    assert (copied.low, copied.high) == pytest.approx(proportion_confint(15, 20, method="jeffreys"), abs=0.02)


def test_a_mean_is_close_to_students_interval():
    values = [random.Random(at).gauss(5, 2) for at in range(30)]
    found = mean(enumerate(values))
    assert (found.low, found.high) == pytest.approx(DescrStatsW(values).tconfint_mean(), abs=0.08)
    assert mean([("one group", 1), ("one group", 2), ("other", None)]) == (1.5, 2, 1, None, None)


def test_pairs_that_all_agree_still_leave_doubt():
    same = paired_difference((at, True, True) for at in range(20))
    assert same.low < same.value == 0 < same.high
    assert not paired_difference([(0, False, True), (1, False, True)]).beyond_noise
    assert paired_difference((at, False, at < 15) for at in range(20)).beyond_noise
    assert paired_difference([(0, None, True)]) == (None, 0, 1, None, None)


def test_a_percentage_never_rounds_to_all_or_none():
    assert list(map(percent, (0, 0.0001, 0.9999, 1, None))) == ["0%", "0.1%", "99.9%", "100%", "–"]


def test_strata_are_weighed_by_their_drafts_not_their_labels():
    worst, best, low, high = estimate_stratified(
        [Stratum(900, 20, 10), Stratum(100, 20, 0), Stratum(0, 0, 0)]
    )
    assert low < worst == best == pytest.approx(0.45) and best < high


def test_a_stratum_with_no_labels_borrows_nothing_and_a_missing_label_may_be_anything():
    assert estimate_stratified([Stratum(800, 20, 20), Stratum(200, 0, 0)])[:2] == pytest.approx((0.8, 1))
    assert estimate_stratified([Stratum(100, 30, 27, missing=20)])[:2] == pytest.approx((27 / 50, 47 / 50))


def test_the_corrected_interval_covers_the_truth():
    """A small form of benchmarks/coverage.py, which holds each setting to the target."""
    results = [simulate(*setting, trials=60, seed=at).batch for at, setting in enumerate(SETTINGS)]
    assert sum(results) / len(results) >= 0.92
    assert min(results) >= 0.85
