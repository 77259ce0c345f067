from hypothesis import given
from hypothesis import strategies as st

from redraft.editing.merging import combine
from redraft.text.diff import merge

BASE = "The clinic opens on Monday.\n\nParking is free for all visitors.\n\nCall us."
WORDS = st.lists(st.sampled_from(["wall", "the", "vote.", "\n\n", "🙂", "new"]), max_size=25).map(" ".join)


def test_changes_to_different_words_are_all_kept():
    both = combine(BASE, BASE.replace("Monday", "Friday"), BASE.replace("Call", "Write to"))
    assert (both.text, both.clashes) == (BASE.replace("Monday", "Friday").replace("Call", "Write to"), [])


def test_ones_own_words_stand_where_both_changed_the_same_and_that_is_said():
    own = BASE.replace("Monday", "Friday")
    assert combine(BASE, own, BASE.replace("Monday", "Sunday"))[::3] == (own, [("Friday", "Sunday")])
    assert combine(BASE, own, own)[::3] == (own, [])


@given(WORDS, WORDS, WORDS)
def test_leaving_the_added_changes_gives_ones_own_text_back(base, own, other):
    text, changes, added, _ = combine(base, own, other)
    everything = set(range(len(changes)))
    assert merge(base, text, changes, everything - set(added)) == own
    assert merge(base, text, changes, everything) == text
    assert combine(base, base, other).text == other
