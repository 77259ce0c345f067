import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storage.json_codec import decode, encode

TEXT = st.text(st.characters(exclude_categories=["Cs"])) | st.sampled_from(["NaN", "Infinity", "cut \ud83d"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXT,
    lambda inner: st.lists(inner) | st.dictionaries(TEXT, inner),
    max_leaves=10,
)


@given(VALUES)
def test_any_value_is_stored_as_ascii_and_comes_back_the_same(value):
    content = encode(value)
    assert content.isascii()
    assert repr(decode(content)) == repr(json.loads(content)) == repr(value)


@pytest.mark.parametrize("number", [math.nan, math.inf, -math.inf])
def test_a_number_that_json_lacks_is_refused(number):
    with pytest.raises(ValueError):
        encode({"score": [number]})
