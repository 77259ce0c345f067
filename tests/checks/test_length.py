import pytest

from redraft.checks import applies, length
from redraft.records import Constraints, Task


@pytest.mark.parametrize(
    ("prompt", "limits"),
    [
        ("Summarise it in under 50 words.", (None, 50)),
        ("Use no more than 1,200 words.", (None, 1200)),
        ("Do not exceed eighty words.", (None, 80)),
        ("Write 100-150 words.", (100, 150)),
        ("Write at least 20 words and at most 40 words.", (20, 40)),
        ("Answer in 30 words or fewer.", (None, 30)),
        ("Write about 200 words.", (None, None)),
        ("Keep sentences under 20 words.", (None, None)),
        ("Give three tips of at most 10 words each.", (None, None)),
    ],
)
def test_limits_are_read_from_the_prompt(prompt, limits):
    assert length.word_limits(Task(prompt=prompt)) == limits


@pytest.mark.parametrize(("words", "fixes"), [(1, ["Add 1 word."]), (2, []), (3, []), (5, ["Cut 2 words."])])
def test_constraints_outrank_the_prompt_and_include_their_ends(words, fixes):
    task = Task(prompt="At least 90 words.", constraints=Constraints(min_words=2, max_words=3))
    assert [finding.fix for finding in length.check(task, "word " * words)] == fixes


def test_with_no_limit_only_an_empty_draft_is_judged():
    assert not applies("length", Task(), "Some words.")
    assert [finding.problem for finding in length.check(Task(), " \n")] == ["The draft is empty."]
