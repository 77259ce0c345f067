"""Reads DeepEval's test runs, with test cases of one turn or of several."""

from collections.abc import Iterator, Set
from typing import Any

from redraft.exchange.importing.chats_and_traces.conversations import add_sources
from redraft.exchange.importing.chats_and_traces.messages import Turn, first_of, read_turns, result_text
from redraft.exchange.importing.columns.named_scores import NamedScore, as_value
from redraft.exchange.importing.other_tools.base import (
    Format,
    as_text,
    objects,
    present,
    snake_case,
    with_scores,
)
from redraft.exchange.rows import Data
from redraft.records import content_id

_ONCE_INVERTED = ("hallucination", "toxicity", "bias", "misuse")
"""The metrics in which less was better before version 4."""


class DeepEval(Format):
    title = "a DeepEval test run, with a run for each test case"
    lists = tuple(
        f"{path}{name}" for path in ("testRunData.", "") for name in ("testCases", "conversationalTestCases")
    )

    @staticmethod
    def recognises(keys: Set[str]) -> bool:
        return "metrics_data" in keys

    def convert(self, data: Data) -> Data | None:
        turns = [turn for each in objects(data.get("turns")) for turn in _read_turn(snake_case(each))]
        if not turns:
            turns = [Turn("user", result_text(data.get("input")))] if data.get("input") else []
            turns += _read_turn(data | {"role": "assistant", "content": data.get("actual_output")})
        run = self.reading.transcripts.read(turns)
        if not run["rounds"]:
            self.reading.leave_out("test case", "with no reply", data.get("name"))
            return None
        metrics = list(map(snake_case, objects(data.get("metrics_data"))))
        run["rounds"][-1] = with_scores(run["rounds"][-1] | _judge(data, metrics), map(_read_metric, metrics))
        # Names repeat from one test run to the next, and `test_case_0` says nothing.
        meta = {key: data.get(key) for key in ("name", "expected_output", "scenario", "tags", "comments")}
        return run | {
            "id": content_id(data.get("name"), data.get("order"), [each[:4] for each in turns]),
            "sources": add_sources(
                _list_texts(data.get("retrieval_context")),
                [*run["sources"], *_list_texts(data.get("context"))],
            ),
            "meta": present(meta | {"metadata": first_of(data, "metadata", "additional_metadata")}),
        }


def _list_texts(value: Any) -> list[str]:
    return (
        [result_text(first_of(each, "context") or each) for each in value] if isinstance(value, list) else []
    )


def _read_turn(turn: Data) -> Iterator[Turn]:
    for tool in map(snake_case, objects(turn.get("tools_called"))):
        yield Turn("call", name=as_text(tool.get("name")), arguments=tool.get("input_parameters") or {})
        yield Turn("result", result_text(tool.get("output")), as_text(tool.get("name")))
    yield from (Turn("document", each) for each in _list_texts(turn.get("retrieval_context")))
    yield from read_turns({"role": str(turn.get("role")), "content": turn.get("content")})


def _judge(data: Data, metrics: list[Data]) -> Data:
    """Return the test case's verdict. DeepEval fails one whose metric broke, but that is no fail."""
    errors = [f"{each.get('name')}: {each['error']}" for each in metrics if each.get("error")]
    if errors and not any(each.get("success") is False and not each.get("error") for each in metrics):
        return {"verdict": "unknown", "reason": "; ".join(errors)}
    return (
        {}
        if data.get("success") is None or not metrics
        else {"verdict": "pass" if data["success"] else "fail"}
    )


def _read_metric(metric: Data) -> NamedScore:
    name, score, threshold, passed = (metric.get(key) for key in ("name", "score", "threshold", "success"))
    if metric.get("error"):
        return NamedScore(str(name), None, str(metric["error"]), "unknown")
    scale = None
    if isinstance(score, int | float) and isinstance(threshold, int | float) and 0 <= score <= 1:
        # Which way it runs shows in whether it passed above its threshold, or below.
        is_inverted = (
            str(name).lower() in _ONCE_INVERTED and passed is not None and (score >= threshold) != passed
        )
        scale = (1.0, 0.0) if is_inverted else (0.0, 1.0)
    verdict = None if passed is None else "pass" if passed else "fail"
    return NamedScore(str(name), as_value(score), as_text(metric.get("reason")), verdict, scale)
