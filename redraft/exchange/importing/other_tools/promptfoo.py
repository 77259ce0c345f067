"""Reads promptfoo's results, from `promptfoo eval --output` as JSON or JSON Lines."""

from collections.abc import Iterator, Set

from redraft.exchange.importing.chats_and_traces.conversations import add_sources, describe_opening
from redraft.exchange.importing.chats_and_traces.messages import first_of, read_turns, result_text
from redraft.exchange.importing.columns.column_layout import decode_cell
from redraft.exchange.importing.columns.column_names import field_of
from redraft.exchange.importing.columns.named_scores import NamedScore, as_value
from redraft.exchange.importing.other_tools.base import (
    Format,
    as_object,
    as_text,
    objects,
    present,
    with_scores,
)
from redraft.exchange.rows import Data
from redraft.records import content_id

_ERROR = 2
"""The `failureReason` of a test that could not be run or graded. A failed assertion is 1."""


class Promptfoo(Format):
    title = "promptfoo's results, with a run for each prompt, provider and test"
    lists = ("results.results",)

    @staticmethod
    def recognises(keys: Set[str]) -> bool:
        return {"test_idx", "prompt_idx"} <= keys or {"prompt", "provider", "vars", "success"} <= keys

    def convert(self, data: Data) -> Data | None:
        prompt, provider, graded = (
            as_object(data.get(key)) for key in ("prompt", "provider", "grading_result")
        )
        draft = result_text(as_object(data.get("response")).get("output"))
        name = as_text(data.get("id")) or content_id(prompt, provider, data.get("vars"), draft)
        # `error` also holds the reason that an assertion failed.
        is_error = data.get("failure_reason") == _ERROR or bool(data.get("error") and not graded)
        if is_error and not draft:
            self.reading.leave_out("result", "with an error and no reply", name)
            return None
        round_: Data = {"draft": draft}
        if is_error:
            round_ |= {"verdict": "unknown", "reason": f"promptfoo could not grade it: {data.get('error')}"}
        elif graded and graded.get("reason") != "No assertions":
            round_ |= {
                "verdict": "pass" if data.get("success") else "fail",
                "critique": as_text(graded.get("reason")),
            }
            round_ = with_scores(round_, _read_scores(data, graded))
        raw = result_text(prompt.get("raw") if prompt else data.get("prompt"))
        opening: Data = (
            describe_opening(turns) if (turns := read_turns(decode_cell(raw))) else {"task": raw or None}
        )
        variables = as_object(data.get("vars") or as_object(data.get("test_case")).get("vars"))
        given = [each for key, each in variables.items() if (field_of(key) or ("",))[0] == "source"]
        sources = [result_text(one) for each in given for one in (each if isinstance(each, list) else [each])]
        meta = {"provider": first_of(provider, "label") or provider.get("id"), "prompt": prompt.get("label")}
        return opening | {
            "id": name,
            "sources": add_sources(sources, opening.get("sources", ())),
            "group": None if data.get("test_idx") is None else f"test {data['test_idx']}",
            "rounds": [round_],
            "meta": present(
                meta | {"vars": variables, "metadata": as_object(data.get("test_case")).get("metadata")}
            ),
        }


def _read_scores(data: Data, graded: Data) -> Iterator[NamedScore]:
    yield NamedScore("score", as_value(data.get("score")))
    named = dict(as_object(data.get("named_scores")))
    for part in objects(graded.get("componentResults")):
        if name := as_text(first_of(part.get("assertion"), "metric", "type")):
            named.pop(name, None)
            yield NamedScore(
                name,
                as_value(part.get("score")),
                as_text(part.get("reason")),
                "pass" if part.get("pass") else "fail",
            )
    yield from (NamedScore(name, as_value(value)) for name, value in named.items())
