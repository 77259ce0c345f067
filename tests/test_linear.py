"""The checks' work on the hostile texts of benchmarks/linear, counted in calls so that no clock decides.

A count cannot see inside a regular expression. There, backtracking would outlast the tests' time limit on
a text of full size, and the benchmark measures the growth.
"""

import sys

import pytest

from benchmarks.linear.texts import TEXTS
from benchmarks.linear.timing import clear_caches, steps
from redraft.checks import citations
from redraft.checks.figures.lookup import find_facts
from redraft.evidence import source_index
from redraft.records import Source, Task
from redraft.records.base import MAX_DRAFT

# These tempt a pattern to backtrack and hold few figures, so they are quick at full size.
LONG = ("digits", "open brackets", "one letter", "spaces", "full stops", "nested JSON")
# A search in these is quadratic up to a fixed bound, which lies beyond the sizes that are quick to count.
BOUNDED = ("citations of many sources", "quotations", "one sum", "equations")
SMALL, TIMES = 600, 4
MOST_GROWTH = TIMES**1.5
FEW_CALLS = 2_000


def count_calls(step):
    calls = 0

    def count(*_):
        nonlocal calls
        calls += 1

    sys.setprofile(count)
    try:
        step()
    finally:
        sys.setprofile(None)
    return calls


def outgrowing(make_steps):
    """Return the steps whose calls grow much faster than the size, with how many times they grew."""
    counts = []
    for size in (SMALL, SMALL * TIMES):
        clear_caches()
        counts.append({name: count_calls(step) for name, step in make_steps(size).items()})
    growth = {name: counts[1][name] / max(counts[0][name], FEW_CALLS) for name in counts[0]}
    return {name: round(times, 1) for name, times in growth.items() if times > MOST_GROWTH}


def hostile_steps(shape, size):
    return steps(TEXTS[shape](size, 1), TEXTS[shape](size, 0), claims=3)


@pytest.mark.parametrize("shape", [each for each in TEXTS if each not in BOUNDED])
def test_no_step_grows_much_faster_than_its_text(shape, monkeypatch):
    # The choice among a claim's closest lines is quadratic up to this bound, so both sizes must reach it.
    monkeypatch.setattr(source_index, "_MOST_CANDIDATES", 8)
    for step in hostile_steps(shape, 100).values():  # Loads the word lists.
        step()
    assert outgrowing(lambda size: hostile_steps(shape, size)) == {}


def test_a_step_that_compares_all_pairs_of_words_would_be_caught():
    def two_steps(size):
        words = TEXTS["one sentence"](size, 0).split()
        return {
            "each": lambda: [word.upper() for word in words],
            "pairs": lambda: [word.startswith(other) for word in words for other in words],
        }

    assert list(outgrowing(two_steps)) == ["pairs"]


@pytest.mark.parametrize("shape", LONG + BOUNDED)
def test_every_step_comes_to_an_end(shape):
    size = MAX_DRAFT if shape in LONG else 1500
    results = {name: step() for name, step in hostile_steps(shape, size).items()}
    assert results["score and doubts"].verdict in ("pass", "fail", "unknown")


def test_the_sources_are_indexed_once_however_they_are_cited():
    task = Task(sources=[Source(text=f"Wall {name} cost £20 million.") for name in "abcdefghi"])
    draft = " ".join(f"It cost £20 million [{a}][{b}]." for a in range(1, 10) for b in range(1, a))
    find_facts.cache_clear()
    assert citations.check(task, draft) == []
    assert find_facts.cache_info().misses == 1


def test_cited_sources_can_share_a_date_between_them():
    task = Task(sources=[Source(text=text) for text in ("It opens on 4 May.", "The year is 2031.", "No.")])
    assert citations.check(task, "It opens on 4 May 2031 [1][2].") == []
    assert len(citations.check(task, "It opens on 4 May 2031 [1][3].")) == 1
