import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from redraft.local.claims import statements
from redraft.local.facts import facts
from redraft.local.retrieval import Index


def texts(draft):
    return [each.text for each in statements(draft)]


@pytest.mark.parametrize(
    ("draft", "claims"),
    [
        ("Based on the passages, the pool opens in May [1].", ["The pool opens in May."]),
        ("1. **Cost**: it is free (Passage 2).", ["Cost: it is free."]),
        ("However, the gates shut at 20:00.", ["The gates shut at 8:00 PM."]),
        (
            "The pool opens again in May, while the gym stays shut until June.",
            ["The pool opens again in May.", "The gym stays shut until June."],
        ),
        ("# Pools\nSure! Here is a summary:\nIs it open?\nThe source does not say when.", []),
    ],
)
def test_a_draft_becomes_plain_claims(draft, claims):
    assert texts(draft) == claims


def test_an_admission_does_not_hide_a_figure():
    assert "£9 million" in " ".join(texts("The report does not say when, but the cost is £9 million."))


def test_an_endless_sentence_is_read_in_pieces():
    assert [len(text.split()) for text in texts("harbour " * 180)] == [60, 60, 60]


def test_a_record_is_put_into_words():
    record = json.dumps(
        {
            "name": "Quay Café",
            "attributes": {"OutdoorSeating": True, "parking": {"valet": False}, "Music": None},
            "hours": {"Monday": "9:0-17:30", "Tuesday": "9:0-17:30"},
        }
    )
    assert [fact.text for fact in facts([record])] == [
        "Its name is Quay Café.",
        "It has outdoor seating.",
        "It does not have valet parking.",
        "It is unknown whether it has music.",
        "It is open Monday, Tuesday from 9:00 AM to 5:30 PM.",
    ]


def test_prose_in_a_record_keeps_its_place_through_escapes():
    record = json.dumps({"review": 'A "café" 😀 by the sea, with a view of it.\nThe soup was cold and late.'})
    last = facts([record])[-1]
    assert last.text == record[last.passage.start : last.passage.end] == "The soup was cold and late."


_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text() | st.lists(st.text(), min_size=14).map(" a ".join),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=6), inner, max_size=3),
    max_leaves=6,
)


@given(st.text() | _JSON.map(json.dumps), st.text())
def test_every_span_lies_in_its_text(source, draft):
    index = Index([source])
    assert all(0 <= each.passage.start < each.passage.end <= len(source) for each in index.facts)
    for each in statements(draft):
        assert each.sentence[0] <= each.span[0] < each.span[1] <= each.sentence[1] <= len(draft)
        assert bool(index.premise(index.closest(each.text))) == bool(index.facts)


def test_passages_are_chosen_for_what_is_still_unsaid():
    repeated = " ".join(f"The harbour wall needs repair, said member {n}." for n in range(30))
    index = Index([f"{repeated} Nothing else came up. A lottery grant pays for it."])
    premise = index.premise(index.closest("A lottery grant pays for the harbour wall repair."))
    assert "lottery" in premise and "harbour" in premise and "Nothing" not in premise
    assert len(premise.split()) <= 95


def test_a_claim_is_held_to_the_source_that_it_cites():
    index = Index(["The pool opens in May.", "The pool has six lanes."])
    assert index.premise(index.closest("The pool opens in May.", {2})) == "The pool has six lanes."
