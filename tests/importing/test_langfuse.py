"""The rows have the field names and types of Langfuse's exports. Their content is made up."""

import csv
import io
import json

import pytest

from tests.importing.reading import entries, lines, read, refusal, story

PROMPT = [{"role": "user", "content": "T"}]
CALLS = [("write", "A"), ("critique", "c1"), ("revise-from-feedback", "B")]
LOOP = [(0, "A", "c1", None, 0.25), (1, "B", None, "pass", 1)]


def camel():
    scores = [{"quality": [0.25]}, {}, {"quality": [1], "passed": [1]}]
    return [
        {"id": f"o{n}", "traceId": "t", "type": "GENERATION", "name": name, "traceTags": ["live"]}
        | {"startTime": f"2026-05-04T10:00:0{n}.000Z", "input": PROMPT, "quality": None, "passed": None}
        | {"output": {"role": "assistant", "content": text}}
        | scores[n]
        for n, (name, text) in enumerate(CALLS)
    ][::-1]


def snake():
    return [
        {"id": f"o{n}", "trace_id": "t", "type": "GENERATION", "name": name, "parent_observation_id": ""}
        | {"start_time": f"2026-05-04 10:00:0{n}.000000", "input": json.dumps(PROMPT), "output": text}
        for n, (name, text) in enumerate(CALLS)
    ]


def score(name, value, observation=None, kind="NUMERIC", **more):
    row = {"id": f"{name}{observation}{more}", "trace_id": "t", "observation_id": observation, "name": name}
    return row | {"value": value, "data_type": kind, "source": "EVAL", "string_value": None} | more


SCORES = [score("quality", 0.25, "o0"), score("quality", 1, "o2"), score("passed", 1, kind="BOOLEAN")]


def as_csv(rows):
    writer = csv.DictWriter(text := io.StringIO(), rows[0])
    writer.writeheader()
    for row in rows:
        writer.writerow({k: json.dumps(v) if isinstance(v, dict | list) else v for k, v in row.items()})
    return text.getvalue()


def beside(*scores):
    return io.BytesIO(as_csv(scores).encode()), "scores.csv"


@pytest.mark.parametrize(
    ("content", "scores"),
    [
        (json.dumps(camel()), ()),
        (as_csv(camel()), ()),
        (lines(*snake()), SCORES),
        (as_csv(snake()), SCORES),
        (lines(*SCORES, *snake()), ()),
        (json.dumps({"trace": {"id": "t", "scores": SCORES}, "observations": snake()}), ()),
    ],
    ids=["table", "table as CSV", "blob", "blob as CSV", "joined files", "one trace"],
)
def test_every_export_gives_the_same_run(content, scores):
    (run,) = read(content, "export", companion=beside(*scores) if scores else None)
    assert (run.id, run.task.prompt, story(run)) == ("t", "T", LOOP)


def test_a_table_of_traces_has_one_draft_in_each():
    trace = {"id": "t", "timestamp": "2026-05-04", "bookmarked": False, "tags": ["live"], "tone": ["good"]}
    (run,) = read(lines(trace | {"input": {"question": "T", "context": ["S"]}, "output": "A"}))
    assert (run.task.prompt, run.task.sources[0].text, story(run)) == ("T", "S", [(0, "A", None, "pass")])


def test_an_annotation_is_a_persons_label_and_not_the_critics_verdict():
    human = score("correct", 0, "o0", "BOOLEAN", source="ANNOTATION", author_user_id="u1", comment="No.")
    (entry,) = entries(lines(*snake(), human))
    assert [(each.round, each.reviewer, each.verdict) for each in entry.decisions] == [(0, "u1", "fail")]
    assert entry.run.rounds[0].assessment.verdict is None


def test_no_rival_score_is_taken_unasked_and_one_that_counts_faults_needs_its_scale():
    content = lines(*snake(), score("clarity", 0.5), score("hallucination", 0.25))
    judged = read(content, on_note=(notes := []).append)[0].rounds[-1].assessment
    assert (judged.score, [(each.criterion, each.score) for each in judged.criteria]) == (
        None,
        [("clarity", 0.5)],
    )
    assert "could be clarity or hallucination" in str(notes) and "--scale hallucination=1-0" in str(notes)
    assert "more may mean worse" in refusal(content, pairs=["score=hallucination"])
    last = read(content, pairs=["score=hallucination"], scale="1-0")[0].rounds[-1]
    assert (last.assessment.score, last.meta["scores"]["clarity"]) == (0.75, [0.5])


def test_generations_can_be_chosen_by_name():
    assert story(read(lines(*snake()), pairs=["draft=write"])[0]) == [(0, "A", "c1")]


def test_scores_alone_say_what_they_go_with():
    assert "add this with --with" in refusal(lines(*SCORES))
