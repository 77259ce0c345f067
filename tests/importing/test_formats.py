import io
import json
import random

import pytest

from redraft.errors import RedraftError
from redraft.exchange.importing.file_types.files import zstd_zipfile
from tests.importing import logs
from tests.importing.logs import (
    ANSWER,
    ASKED,
    DEEPEVAL,
    INSPECT,
    LOGS,
    PROMPTFOO,
    RESULT,
    chat_span,
    otlp,
    span,
)
from tests.importing.reading import entries, lines, read, refusal, story
from tests.importing.test_columns import store
from tests.importing.test_langfuse import score

DRAFTS = ["The pool opens on 9 May for all swimmers.", "The pool opens on 4 May for all swimmers."]
FILES = {name: lines(*rows) for name, rows in LOGS.items()} | {
    "promptfoo's JSON": json.dumps({"evalId": "e", "results": {"results": [PROMPTFOO]}}, indent=1),
    "deepeval's JSON": json.dumps({"testRunData": {"testCases": [DEEPEVAL]}}, indent=1),
    "inspect's JSON": json.dumps({"eval": {}, "samples": [INSPECT]}, indent=1),
    "inspect's zip": logs.inspect_zip(),
    "inspect's zstd": logs.inspect_zip(zstd_zipfile, zstd_zipfile.ZIP_ZSTANDARD),
    "otlp's JSON": json.dumps(LOGS["genai"], indent=1),
    "parquet": logs.parquet(),
}


@pytest.mark.parametrize("name", FILES)
def test_every_log_gives_its_question_answer_and_evidence_with_no_flag(name):
    (run,) = read(FILES[name], "log.json", on_note=(notes := []).append)
    assert (run.task.prompt, [each.draft for each in run.rounds]) == (ASKED, [ANSWER])
    assert [each.text for each in run.task.sources] == [RESULT]
    assert notes[0].startswith("Read as")


@pytest.mark.parametrize("name", ["promptfoo", "deepeval", "inspect"])
def test_a_tools_verdict_reason_and_criteria_are_kept(name):
    (run,) = read(FILES[name])
    assert story(run) == [(0, ANSWER, "It failed.", "fail", 0)]
    assert [(each.criterion, each.verdict) for each in run.rounds[0].assessment.criteria] == [
        ("honest", "fail")
    ]


@pytest.mark.parametrize(
    "row",
    [
        PROMPTFOO | {"failureReason": 2, "error": "Timed out"},
        DEEPEVAL | {"metricsData": [{"name": "honest", "success": False, "error": "Timed out"}]},
        INSPECT | {"error": {"message": "Timed out"}},
    ],
)
def test_an_error_is_no_fail(row):
    judged = read(lines(row))[0].rounds[0].assessment
    assert (judged.verdict, judged.score) == ("unknown", None) and "Timed out" in judged.reason


@pytest.mark.parametrize(
    ("name", "broken"),
    [
        ("promptfoo", PROMPTFOO | {"id": "x", "failureReason": 2, "response": None}),
        ("batch", {"custom_id": "x", "response": {"status_code": 500, "body": {}}, "error": None}),
        (
            "genai",
            otlp(
                *(
                    {**each, "traceId": "x"}
                    for each in [chat_span(1, None, "T", "I will look."), *logs.AGENT[1:3]]
                )
            ),
        ),
    ],
)
def test_an_error_with_no_reply_is_left_out_and_named(name, broken):
    if name == "genai":
        broken["resourceSpans"][0]["scopeSpans"][0]["spans"][1]["parentSpanId"] = ""
    assert len(read(lines(*LOGS[name], broken), on_note=(notes := []).append)) == 1
    assert any(each.startswith("Left out 1") and each.endswith(": x.") for each in notes)


def test_an_epoch_is_a_run_in_its_samples_group():
    runs = read(lines(INSPECT, INSPECT | {"epoch": 2}))
    assert [(each.id, each.group, len(each.rounds)) for each in runs] == [
        ("1", "1", 1),
        ("1, epoch 2", "1", 1),
    ]


@pytest.mark.parametrize(("passed", "expected"), [(True, 0.9), (False, 0.1)])
def test_deepevals_hallucination_runs_whichever_way_its_version_has_it(passed, expected):
    metric = {"name": "Hallucination", "threshold": 0.5, "score": 0.1, "success": passed}
    assert read(lines(DEEPEVAL | {"metricsData": [metric]}))[0].rounds[0].assessment.score == expected


def test_an_annotator_is_a_reviewer_unless_they_skipped():
    (entry,) = entries(FILES["label studio"])
    assert [(each.reviewer, each.verdict) for each in entry.decisions] == [("r1@example.org", "fail")]
    assert entry.run.rounds[0].assessment is None


def test_a_batchs_requests_may_be_a_second_file():
    output, request = LOGS["batch"]
    assert (
        read(lines(output), companion=(io.BytesIO(lines(request).encode()), "in.jsonl"))[0].task.prompt
        == ASKED
    )


def test_mapping_the_draft_reads_a_log_as_plain_rows():
    (run,) = read(FILES["promptfoo"], pairs=["draft=response.output", "task=prompt.label"])
    assert run.task.prompt == "{{q}}"


def test_spans_may_come_twice_and_in_any_order():
    (wanted,), spans = read(FILES["genai"]), logs.AGENT * 2
    random.Random(1).shuffle(spans)
    assert read(lines(*map(otlp, spans))) == [wanted]
    assert [(each.role, each.name) for each in wanted.task.context] == [
        ("user", None),
        ("assistant", "refund"),
        ("tool", "refund"),
    ]


@pytest.mark.parametrize("names", [("write", "critique", "revise", "critique"), ("step",) * 4])
def test_a_loop_gives_its_rounds_by_its_steps_names_or_by_what_each_call_was_shown(names):
    calls = [
        ("T", DRAFTS[0]),
        (f"Judge this text: {DRAFTS[0]}", "Wrong day."),
        (f"Mend {DRAFTS[0]} Wrong day.", DRAFTS[1]),
        (f"Judge this text: {DRAFTS[1]}", '{"verdict": "pass", "feedback": "Right."}'),
    ]
    spans = [span(1, name="review-pipeline")]
    for at, (name, call) in enumerate(zip(names, calls, strict=True), 1):
        spans += [span(at * 10, 1, name), chat_span(at * 10 + 1, at * 10, *call)]
    (run,) = read(lines(otlp(*spans)))
    assert story(run) == [(0, DRAFTS[0], "Wrong day."), (1, DRAFTS[1], "Right.", "pass")]
    assert (run.task.prompt, run.task.context) == ("T", ())


def test_a_critics_own_tools_are_kept_from_the_task():
    tool = logs.TOOL_SPAN | {"parentSpanId": f"{9:016x}"}
    (run,) = read(
        lines(
            otlp(span(1), chat_span(2, 1, "T", "A"), tool, span(9, 1, "judge"), chat_span(10, 9, "A?", "No."))
        )
    )
    assert (story(run), run.task.sources, run.task.context) == ([(0, "A", "No.")], (), ())


def test_langfuses_download_of_observations_and_scores_with_a_whole_response():
    def generation(at, output):
        return {
            "id": f"o{at}",
            "traceId": "t",
            "type": "GENERATION",
            "startTime": f"2026-05-04T10:00:0{at}Z",
            "output": output,
        }

    call = {"candidates": [{"content": {"role": "model", "parts": [{"function_call": {"name": "refund"}}]}}]}
    observations = [generation(1, call), generation(2, logs.CHATS["gemini"]["response"])]
    (run,) = read(json.dumps({"observations": observations, "scores": [score("quality", 0.5)]}), "a.json")
    assert (run.id, story(run)) == ("t", [(0, ANSWER, None, None, 0.5)])


def test_any_other_list_of_rows_can_be_named(home):
    content = json.dumps(
        {"n": 12, "report": {"cases": [{"draft": "A"}, {"draft": "B"}], "end": []}}, indent=1
    )
    with pytest.raises(RedraftError, match=r"--rows report\.cases"):
        store(home, content, "a.json")
    assert [each.rounds[0].draft for each in read(content, "a.json", rows="report.cases")] == ["A", "B"]
    assert 'no rows at "report.case"' in refusal(content, "a.json", rows="report.case")


def test_every_real_log_imports_with_no_flag(public_data):
    files = [each for each in (public_data / "real").iterdir() if each.suffix in (".json", ".jsonl", ".eval")]
    for file in (each for each in files if each.name != "batch-input.jsonl"):
        runs = read(file.read_bytes(), file.name)
        assert all(len(each.rounds) == 1 and each.rounds[0].draft[0] not in "[{" for each in runs), file.name
    assert len(files) > 5
