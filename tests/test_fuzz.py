"""The first seeds of benchmarks/fuzz."""

import pytest

from benchmarks.fuzz.cases import FAMILIES, fuzz
from benchmarks.fuzz.child import outcome
from redraft.errors import RedraftError


@pytest.mark.parametrize("family", FAMILIES)
def test_a_mutated_input_is_read_rightly_or_refused_clearly(family):
    cases = fuzz(family, 15)
    assert [case for case in cases if case.outcome == "failed"] == []
    assert {case.outcome for case in cases} == {"read", "refused"}


@pytest.mark.parametrize(
    ("error", "expected"),
    [(RedraftError("Mend it."), "refused"), (RedraftError(), "failed"), (KeyError("a"), "failed")],
)
def test_only_an_error_in_words_counts_as_a_refusal(error, expected):
    def target(_):
        raise error

    assert outcome(target, "0")[0] == expected
