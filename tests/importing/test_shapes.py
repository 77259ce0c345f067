import json

import pytest

from tests.importing.reading import entries, lines, read, refusal, story

LOOP = [(0, "A", "c1"), (1, "B", "c2"), (2, "C")]
NESTED = {"key": "x", "tries": [{"text": "A", "why": "c1"}, {"text": "B", "why": "c2"}, {"text": "C"}]}
SHAPES = {
    "a row a round, out of order": ("id,round,draft,critique\nx,2,C,\nx,0,A,c1\nx,1,B,c2", []),
    "other names": ("Run ID,Iteration,Model Output,Feedback\nx,0,A,c1\nx,1,B,c2\nx,2,C,", []),
    "a row a revision": ("id,draft,critique,revision\nx,A,c1,B\nx,B,c2,C", []),
    "numbered revisions": ("id,round,draft,critique,revision\nx,0,A,c1,B\nx,1,B,c2,C", []),
    "numbered columns": ("id,draft_1,critique_1,Draft 2,Critique 2,draft3,draft_4\nx,A,c1,B,c2,C,", []),
    "critiques before revisions": ("id,draft,critique_1,revision_1,critique_2,revision_2\nx,A,c1,B,c2,C", []),
    "critiques after revisions": ("id,draft,critique,revision_1,critique_1,revision_2\nx,A,c1,B,c2,C", []),
    "any script": (
        "番号;回;草稿;Отзыв\nx;0;A;c1\nx;1;B;c2\nx;2;C;",
        ["id=番号", "round=回", "draft=草稿", "critique=ОТЗЫВ"],
    ),
    "a star": ("id,E1,K1,E2,K2,E3\nx,A,c1,B,c2,C", ["draft=E*", "critique=K*"]),
    "a nested list": (lines(NESTED), ["id=key", "draft=tries.*.text", "critique=tries.*.why"]),
    "a row a message": (
        "thread_id,role,content\nx,assistant,A\nx,user,c1\nx,assistant,B\nx,user,c2\nx,assistant,C",
        [],
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_loop(shape):
    content, pairs = SHAPES[shape]
    (run,) = read(content, pairs=pairs)
    assert (run.id, story(run)) == ("x", LOOP)


def test_without_ids_a_run_lasts_while_its_rounds_rise():
    runs = read("round,draft\n1,A\n3,B\n1,C")
    assert list(map(story, runs)) == [[(1, "A"), (3, "B")], [(1, "C")]]


def test_unmapped_columns_are_kept_and_named():
    notes = []
    (run,) = read("Prompt,output,has_error\nT,A,true", on_note=notes.append)
    assert (run.task.prompt, story(run), run.meta) == ("T", [(0, "A")], {"has_error": "true"})
    assert notes[0] == "Took task from Prompt; draft from output."
    assert "If has_error holds them" in notes[-1]


def test_a_field_can_be_left_out_and_sources_can_be_several():
    (run,) = read("draft,score,a,b\nA,7,one,[2] two", pairs=["score=", "source=a", "source=b"])
    assert (story(run), run.meta) == ([(0, "A")], {"score": "7"})
    assert [source.text for source in run.task.sources] == ["one", "[2] two"]


def test_rows_may_repeat_a_round_for_each_reviewer():
    (entry,) = entries("id,round,draft,human_verdict,reviewer\nx,0,A,yes,r1\nx,0,A,rejected,r2")
    assert [(each.reviewer, each.verdict) for each in entry.decisions] == [("r1", "pass"), ("r2", "fail")]


@pytest.mark.parametrize(
    ("content", "pairs", "advice"),
    [
        ("output,response\nA,B", [], "could be output or response"),
        ("draft,notes\nA,B", ["critique=note"], 'no column "note" to take the critique from. Is it "notes"?'),
        ("id,round,draft\nx,0,A\nx,0,B", [], "row 3: round 0 of this run is already given"),
        ("id,round,draft\nx,0,A\n,1,B", [], "row 3: id: is missing"),
        ("id,draft\nx,A\nx,B", [], "row 3: an earlier row has the id"),
        (
            "id,round,draft\nx,0,A\nx,1," + "b" * 200_001,
            [],
            "row 3: draft: may have 200,000 characters, and has 200,001. Shorten",
        ),
        ("draft,critique,draft\nA,B,C", [], 'two columns named "draft"'),
        (lines({"a": {"b": "A"}}), ["draft=a"], "a: should be text. Map a path inside it, such as a.b"),
    ],
    ids=range(8),
)
def test_what_is_unclear_is_refused_with_its_place(content, pairs, advice):
    assert advice in refusal(content, pairs=pairs)


def test_a_transcript_with_parts_and_tool_calls():
    messages = [
        {"role": "developer", "content": "Be brief."},
        {"role": "user", "content": [{"type": "text", "text": "T"}, {"type": "image_url", "image_url": {}}]},
        {"role": "assistant", "content": "Let me look.", "tool_calls": [{"id": "1"}]},
        {"role": "tool", "tool_call_id": "1", "content": "S"},
        {"role": "assistant", "content": "A"},
        {"role": "assistant", "name": "critic", "content": "c1"},
        {"role": "assistant", "content": [{"type": "text", "text": "B"}]},
    ]
    (run,) = read(lines({"messages": messages, "verdict": "PASS"}))
    assert (run.task.prompt, run.task.sources[0].text) == ("Be brief.\n\nT", "S")
    assert story(run) == [(0, "A", "c1"), (1, "B", None, "pass")]
    assert story(read(json.dumps(messages, indent=1), "a.json")[0])[0] == (0, "A", "c1")


@pytest.mark.parametrize("word", ["PASS", " yes ", "Approved", "TRUE", "1", "1.0", "✅"])
def test_words_for_a_pass(word):
    assert story(read(f"draft,verdict\nA,{word}")[0]) == [(0, "A", None, "pass")]


@pytest.mark.parametrize(
    ("header", "cell", "scale", "score"),
    [
        ("score", "7/10", None, 0.7),
        ("score", "85 %", None, 0.85),
        ("score", "0,85", None, 0.85),
        ("score", "0", None, 0),
        ("score", "N/A", None, None),
        ("score", "4", "1-5", 0.75),
        ("score", "1", "1-5", 0),
        ("score", "2", "5-1", 0.75),
        ("Score (0-10)", "1", None, 0.1),
    ],
)
def test_scores_on_other_scales(header, cell, scale, score):
    (run,) = read(f"draft;verdict;{header}\nA;fail;{cell}", scale=scale)
    assert run.rounds[0].assessment.score == score


def test_true_is_never_guessed_even_when_bad_rows_are_skipped():
    content, pairs = "draft,has_error\nA,true\nB,0\nC,", ["verdict=has_error"]
    assert "--verdict true=fail" in refusal(content, pairs=pairs, on_rejects=print)
    runs = read(content, pairs=pairs, words=["true=fail"])
    assert list(map(story, runs)) == [[(0, "A", None, "fail")], [(0, "B", None, "pass")], [(0, "C")]]


def test_a_bare_one_among_fives_is_not_stored_as_a_perfect_score():
    assert "--scale 1-5" in refusal("draft,score\nA,1\nB,4", on_rejects=print)
    assert len(read("draft,score\nA,0.2\nB,0.4\nC,7", on_rejects=lambda _: None)) == 2


def test_the_run_format_takes_words_scales_and_other_case():
    row = {"ID": "x", "Rounds": [{"Draft": "A", "Verdict": "meh", "score": 3}], "stopReason": "done"}
    (run,) = read(lines(row), "a.jsonl", words=["MEH=unknown"], scale="1-5")
    assert (run.id, run.stop.reason, story(run)) == ("x", "done", [(0, "A", None, "unknown", 0.5)])
