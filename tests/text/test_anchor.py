import json

import pytest

from redraft.records import Finding, Source
from redraft.text.anchor import anchor_finding, locate

TEXT = "“It’s a  start,” said the mayor — and 300 homes\nwill get a cafe\u0301 by the long-awaited spring."


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ("said the mayor", "said the mayor"),
        ("it's a start", "It’s a  start"),
        ('"Said the Mayor."', "said the mayor"),
        ("mayor - and", "mayor — and"),
        ("homes will get a café", "homes\nwill get a cafe\u0301"),
        ("said the ... 300 homes", "said the mayor — and 300 homes"),
        ("said the may", "said the mayor"),
    ],
)
def test_a_retyped_quote_is_found(quote, found):
    assert TEXT[slice(*locate(quote, TEXT))] == found


@pytest.mark.parametrize("quote", ["", " ", "...", "30", "art", "and 400 homes", "homes ... mayor", "cafe"])
def test_other_words_or_figures_are_not_found(quote):
    assert locate(quote, TEXT) is None


def test_of_repeated_words_the_nearest_are_taken():
    assert locate("late", "late, late, late", near=7) == (6, 10)


def test_awkward_quotes_land_on_their_own_characters(inputs):
    rows = [json.loads(line) for line in (inputs / "awkward_text.jsonl").read_text("utf-8").splitlines()]
    assert rows
    for first in (row["rounds"][0] for row in rows):
        finding = anchor_finding(Finding(**first["findings"][0]), first["draft"], ())
        assert first["draft"][finding.start : finding.end] == finding.quote


def test_a_wrong_span_is_corrected_and_a_missing_quote_has_none():
    finding = Finding(problem="Wrong.", quote="pier", start=0, end=4)
    assert anchor_finding(finding, "The pier.", ()).span == (4, 8)
    assert anchor_finding(finding, "The quay.", ()).span is None


def test_evidence_is_found_in_its_source():
    sources = [Source(text="The ferry is late."), Source(text="It rained. The grant is unconfirmed.")]
    passage = anchor_finding(
        Finding(problem="Wrong.", evidence="the grant is unconfirmed"), "", sources
    ).passage
    assert (passage.source, passage.start) == (2, 11)
