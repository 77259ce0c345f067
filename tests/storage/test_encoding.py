import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storage.json_codec import decoded, encoded

TEXT = st.text(st.characters(exclude_categories=["Cs"])) | st.sampled_from(["NaN", "Infinity", "cut \ud83d"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXT,
    lambda inner: st.lists(inner) | st.dictionaries(TEXT, inner),
    max_leaves=10,
)


@given(VALUES, st.booleans())
def test_either_codec_reads_what_the_other_wrote(value, ascii_only):
    content = encoded(value, ascii_only=ascii_only)
    assert content.isascii() or not ascii_only
    for read in (json.loads(content), decoded(content), decoded(json.dumps(value).encode())):
        assert repr(read) == repr(value)


@pytest.mark.parametrize("number", [math.nan, math.inf, -math.inf])
def test_a_number_that_json_lacks_is_refused(number):
    with pytest.raises(ValueError):
        encoded({"score": [number]})
