import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft.evidence.claims import find_claims
from redraft.evidence.parsing import parse_text
from redraft.evidence.source_index import SourceIndex
from redraft.evidence.statements import state_lines


def sentences(text):
    return [each.text for each in parse_text(text).sentences]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("## Bills fell **31**% in _May_", ["Bills fell 31% in May"]),
        ("See [the rules](https://example.org/a_(b)?ref=2026).", ["See the rules."]),
        ("> It costs ~~$19~~$12.", ["It costs $12."]),
        ("So 5*3*2 is 30, and a_b * c is not.", ["So 5*3*2 is 30, and a_b * c is not."]),
        (
            "It ran between October 2023 and\r\nSeptember 2025.",
            ["It ran between October 2023 and September 2025."],
        ),
        ("Er senkt zum 1. März den Preis. Das hilft.", ["Er senkt zum 1. März den Preis.", "Das hilft."]),
        ('```json\n{"note": "It shut.\\nWe left."}\n```', ["note:", "It shut.", "We left."]),
    ],
)
def test_marks_are_not_text(written, read):
    assert sentences(written) == read


@pytest.mark.parametrize(
    "table",
    [
        "| Home | **Cost** |\n|:--|--:|\n| Flat | 8400 |",
        "Home | Cost\r\nFlat | 8400\r\n",
        "Home\tCost\nFlat\t8400",
        "Home,Cost\nFlat,8400",
        "Home;Cost\nFlat;8400",
    ],
)
def test_a_table_is_read_however_it_is_written(table):
    *_, row = parse_text(table).sentences
    assert (row.text, row.kind, row.columns) == ("Flat | 8400", "row", ("Home", "Cost"))


def test_prose_with_commas_is_no_table():
    assert {each.kind for each in parse_text("It cost £1,200 in all\nand £3,400 later").sentences} == {
        "prose"
    }


def test_each_sentence_has_its_own_language():
    text = "The ferry is late, as is the bus. Die Fähre hat heute zwei Stunden Verspätung. 渡轮今天晚点。"
    assert [each.language for each in parse_text(text).sentences] == ["en", "de", "zh"]
    assert parse_text("Raku & Kintsugi FAQ").language == "en"


def test_a_record_is_put_into_words():
    record = {"name": "Quay", "attributes": {"OutdoorSeating": True, "Music": None}, "is_open": False}
    assert state_lines(SourceIndex((json.dumps(record),)).lines) == (
        "name: Quay. It has outdoor seating. It is unknown whether it has music. It is not open."
    )


def test_prose_in_a_record_keeps_its_place_through_escapes():
    record = json.dumps({"review": 'A "café" 😀 by the sea, with a view of it.\nThe soup was cold and late.'})
    index = SourceIndex((record,))
    assert index.lines[-1].sentence.text == index.quote(index.lines[-1]) == "The soup was cold and late."


_MARKED = st.lists(
    st.sampled_from([*"*_`|#>[]()\\\n\t ,:.-", "~~", "```", "a", "Word", "12", "。", "<br>"])
).map("".join)
_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text() | _MARKED,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=6), inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=300)
@given(st.text() | _MARKED | _JSON.map(json.dumps))
def test_every_span_lies_in_its_text(text):
    index = SourceIndex((text,))
    assert all(0 <= each.start < each.end <= len(text) for each in map(index.passage, index.lines))
    for claim in find_claims(text):
        assert 0 <= claim.span[0] < claim.span[1] <= len(text)
        assert index.excerpt(claim, 300)


def test_an_excerpt_is_chosen_for_what_is_still_unsaid():
    repeated = " ".join(f"The harbour wall needs repair, said member {n}." for n in range(30))
    index = SourceIndex((f"{repeated} Nothing else came up. A lottery grant pays for it.",))
    [claim] = find_claims("A lottery grant pays for the harbour wall repair.")
    excerpt = state_lines(index.excerpt(claim, 200))
    assert ("lottery" in excerpt, "harbour" in excerpt, len(excerpt) <= 200) == (True, True, True)


def test_a_claim_is_held_to_the_source_that_it_cites():
    index, [claim] = (
        SourceIndex(("The pool opens in May.", "The pool has six lanes.")),
        find_claims("It opens."),
    )
    assert state_lines(index.excerpt(claim, 500, {2})) == "The pool has six lanes."
