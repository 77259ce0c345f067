"""The hostile texts of benchmarks/linear. The limit is many times what linear work needs."""

import math

import pytest

from benchmarks.linear.texts import TEXTS
from benchmarks.linear.timing import seconds
from redraft.checks import citations
from redraft.checks.figures.lookup import find_facts
from redraft.records import Source, Task
from redraft.records.base import MAX_DRAFT

# These tempt a pattern to backtrack and hold few figures, so they are quick at full size.
LONG = ("digits", "open brackets", "one letter", "spaces", "full stops", "nested JSON")


@pytest.mark.parametrize("shape", TEXTS)
def test_every_step_finishes_on_hostile_text(shape):
    took = seconds(shape, MAX_DRAFT if shape in LONG else 1500, hostile_draft=True, limit=60)
    assert [step for step in took if math.isinf(took[step])] == []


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
