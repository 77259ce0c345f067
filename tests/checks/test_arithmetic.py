import pytest

from redraft import refine
from redraft.checks.figures import check as figures
from redraft.records import Source, Task


@pytest.mark.parametrize(
    ("draft", "wrong", "right"),
    [
        ("So 12 + 30 = {}.", "44", "42"),
        ("That is 2 + 3 x 4 = {}.", "20", "14"),
        ("Tiles: $4.50 × 48 = {}.", "$226", "$216"),
        ("Then 120 / 8 equals {}.", "16", "15"),
        ("And 15% of £200 is {}.", "£35", "£30"),
        ("In all, 30 of the 120 pupils ({}) walk.", "40%", "25%"),
        ("Beds rose by {}, from 40 to 65.", "35", "25"),
        ("Sales rose {} from $2 million to $3 million.", "40%", "50%"),
        ("Visits fell from 800 in 2021 to 600 in 2022, a drop of {}.", "33%", "25%"),
        ("Turnout rose from 40% to 46%, up {}.", "9 percentage points", "6 percentage points"),
        ("It has 40 beds in one wing and 65 beds in the other, for a total of {} beds.", "115", "105"),
        ("Profit was £5 million, up {} from £4 million.", "40%", "25%"),
    ],
)
def test_a_stated_result_is_computed_with_no_source(draft, wrong, right):
    [finding] = figures.check(Task(), draft.format(wrong))
    assert (finding.quote, finding.replacement) == (wrong, right)
    assert figures.check(Task(), draft.format(right)) == []


@pytest.mark.parametrize(
    ("draft", "word"),
    [
        ("Sales fell from 40 to 65.", "fell"),
        ("Profit was £4 million, up from £5 million.", "up"),
        ("Its 40 beds are more than the annexe's 65.", "more"),
        ("The 900 metres is longer than 2 km.", "longer"),
        ("Membership doubled from 200 to 260.", "doubled"),
    ],
)
def test_a_comparison_must_fit_its_figures(draft, word):
    assert [finding.quote for finding in figures.check(Task(), draft)] == [word]


@pytest.mark.parametrize(
    "draft",
    [
        "The song rose from 9th to 2nd.",
        "Prices fell from 2019 to 2021.",
        "So 2 hours + 30 minutes = 150 minutes.",
        "Then (2 + 3) x 4 = 20.",
        "And 2 x (3 + 4) = 14.",
        "So 2 + 3 = 1 + 4.",
        "Sales rose about 30% from 310 to 405.",
        "It sold 3 chairs at £20 each and 2 desks at £50 each, for a total of £160.",
        "Costs rose from £900,000 to £1.2 million.",
        "Sales grew from 5 to 10 million.",
        "Then 5 / 0 = 0.",
    ],
)
def test_sound_or_unclear_sums_raise_nothing(draft):
    assert figures.check(Task(), draft) == []


def test_a_right_product_needs_no_source_and_a_wrong_one_is_mended():
    source = "Tiles cost $4.50 each. The floor takes 48 tiles."
    assert figures.check(Task(sources=[Source(text=source)]), "The tiles cost $4.50 x 48 = $216.") == []
    assert refine(draft="The tiles cost $4.50 x 48 = $226.", sources=source).draft.endswith("= $216.")
