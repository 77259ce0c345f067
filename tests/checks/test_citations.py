import pytest

from redraft.checks import applies, citations
from redraft.loop.apply_fixes import apply_replacements
from redraft.records import Source, Task

TASK = Task(sources=(Source(text="The wall cost £20 million."), Source(text="The storm flooded 46 homes.")))


@pytest.mark.parametrize(
    "draft",
    [
        "It cost £20 million [1], and 46 homes flooded [2].",
        "It cost £20 million after 46 homes flooded [1, 2].",
        "It was costly [1-2][Source 2][^1].",
        "Read `rows[7]`, [9](https://example.org) and [sic] in [2019].",
    ],
)
def test_sound_citations_have_no_finding(draft):
    assert citations.check(TASK, draft) == []


@pytest.mark.parametrize(
    ("draft", "mended"),
    [
        ("It flooded 46 homes [3].", "It flooded 46 homes [2]."),
        ("It flooded 46 homes [1].", "It flooded 46 homes [2]."),
        ("It was costly [1, 5].", "It was costly [1]."),
        ("It was costly [0].", "It was costly."),
        ("It was costly [1][7].", "It was costly [1]."),
    ],
)
def test_a_wrong_citation_blocks_and_is_mended(draft, mended):
    [finding] = citations.check(TASK, draft)
    assert finding.blocking
    assert apply_replacements(TASK, draft, [finding]) == mended


def test_sources_may_be_cited_by_id():
    task = Task(sources=(Source(id="minutes", text="It passed."),))
    assert [each.quote for each in citations.check(task, "It passed [minutes]. Or not [memo-2].")] == [
        "[memo-2]"
    ]


def test_one_source_may_number_its_own_passages():
    task = Task(sources=(Source(text="passage 1: Rinse.\npassage 2: Dry."),))
    assert [each.quote for each in citations.check(task, "Dry it [2]. Oil it [3].")] == ["[3]"]


def test_without_sources_the_check_does_not_apply():
    assert not applies("citations", Task(), "It passed [1].")
