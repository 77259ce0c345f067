import pytest

from redraft.loop.apply_fixes import apply_replacements, remove_sentences
from redraft.records import Finding, Task


def without(draft, quote):
    return remove_sentences(Task(), draft, [(draft.index(quote), draft.index(quote) + len(quote))])


def mended(draft, quote, **fields):
    return apply_replacements(Task(), draft, [Finding(problem="Wrong.", quote=quote, **fields)])


@pytest.mark.parametrize(
    ("draft", "left"),
    [
        ("It has 9 beds. It is open. It is new.", "It is open. It is new."),
        ("It is open. It has 9 beds [1]. It is new.", "It is open. It is new."),
        ("It is open.\n\nIt has 9 beds.\n\nIt is new.", "It is open.\n\nIt is new."),
        ("Facts:\n\n- It has 9 beds.\n- It is new.", "Facts:\n\n- It is new."),
        ("- It has 9 beds. It is new.", "- It is new."),
        ("1. Go in.\n2. Make 9 beds.\n3. Go out.", "1. Go in.\n2. Go out."),
    ],
)
def test_a_removed_sentence_leaves_tidy_text(draft, left):
    assert without(draft, "9") == left


@pytest.mark.parametrize(
    "draft", ["It has 9 beds.", "# Ward\n\nIt has 9 beds.", "In short:\nIt has 9 beds. [1]"]
)
def test_the_last_thing_said_is_never_removed(draft):
    assert without(draft, "9") is None


@pytest.mark.parametrize(
    ("draft", "quote", "replacement", "result"),
    [
        ("It has an 8-month lease.", "8-month", "6-month", "It has a 6-month lease."),
        ("A 5% rise.", "5%", "11%", "An 11% rise."),
        ("It is a £90 fee.", "£90", "£110", "It is a £110 fee."),
        ("We gave Plan A 5 days.", "5 days", "8 days", "We gave Plan A 8 days."),
    ],
)
def test_the_article_follows_a_corrected_figure(draft, quote, replacement, result):
    assert mended(draft, quote, replacement=replacement) == result


def test_an_unverified_or_absent_finding_changes_nothing():
    assert mended("It has 9 beds. It is new.", "9", replacement="8", unverified="Too vague.") is None
    assert mended("It has 9 beds. It is new.", "7", replacement="8") is None


def test_a_finding_with_no_replacement_changes_nothing():
    assert mended("It has 9 beds. It is new.", "9", strength="absent") is None
