"""Defines a span of a trace, and reads its payloads: what it was asked, answered, found or objected to."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Literal

from redraft.exchange.importing.chats_and_traces.messages import (
    Turn,
    first_of,
    is_messages,
    read_turns,
    result_text,
    text_of,
)
from redraft.exchange.importing.columns.column_layout import decode_cell
from redraft.exchange.importing.columns.column_names import field_of
from redraft.exchange.importing.columns.named_scores import NamedScore, as_value
from redraft.exchange.rows import Data

SpanKind = Literal["model", "evaluator", "tool", "retriever", "step"]
WHOLE = ""
"""The id of the span that stands for the trace itself, where a tool keeps one."""


@dataclass
class Span:
    """One step of a trace, whatever tool recorded it. A span may come in parts, which share its id."""

    id: str
    parent: str | None = None
    name: str | None = None
    kind: SpanKind | None = None
    """None for a part that only adds to a span, as a score does."""
    start: Any = None
    input: Any = None
    output: Any = None
    error: str | None = None
    scores: dict[object, NamedScore] = field(default_factory=dict)
    meta: Data = field(default_factory=dict)
    """Small facts about the whole trace, such as its model and its user."""

    def add(self, part: "Span") -> None:
        for name in (each.name for each in fields(self)):
            if (value := getattr(part, name)) is not None:
                setattr(self, name, getattr(self, name) | value if name in ("scores", "meta") else value)

    @cached_property
    def asked(self) -> list[Turn]:
        given = decode_payload(self.input)
        return read_turns(given, "input") or (
            [Turn("user", given)] if given and isinstance(given, str) else []
        )

    @cached_property
    def reply(self) -> str:
        """The text that it answered with. A tool call is no answer."""
        output = decode_payload(self.output)
        if isinstance(self.output, str) and self.kind == "model" and not _is_response(output):
            return output if isinstance(output, str) else self.output  # A reply in JSON stays as written.
        named = by_field(output)
        answer = named.get("revision") or named.get("draft") or output
        if is_messages(answer):
            turns = [each for each in read_turns(answer, "output") if each.kind != "media"]
            return turns[-1].text if turns and turns[-1].kind == "assistant" else ""
        if first_of(output, "tool_calls", "toolCalls"):
            return ""
        return answer if isinstance(answer, str) else text_of(answer) if self.kind != "step" else ""


def decode_payload(value: Any) -> Any:
    """Return an input or output with any JSON in it decoded. In CSV, its string may be quoted again."""
    if isinstance(value, str) and value.startswith('"'):
        with suppress(ValueError):
            value = json.loads(value)
    inner = decode_cell(value)
    is_prose = (
        isinstance(inner, list)
        and inner is not value
        and not any(isinstance(each, dict | list) for each in inner)
    )
    return value if is_prose else inner


def _is_response(output: Any) -> bool:
    named = by_field(output)
    return is_messages(output) or bool(
        first_of(output, "tool_calls", "toolCalls") or named.get("draft") or named.get("revision")
    )


def by_field(value: Any) -> Data:
    """Return an object's values by the field, such as `draft`, that each key stands for."""
    items = value.items() if isinstance(value, dict) else ()
    return {named[0]: item for key, item in items if (named := field_of(key))}


def list_evidence(span: Span) -> Iterator[Turn]:
    """Yield a tool's call and result, or the documents that a retriever found."""
    if span.kind not in ("tool", "retriever"):
        return
    output = decode_payload(span.output)
    is_wrapped = isinstance(output, dict) and output.keys() in ({"output"}, {"documents"})
    if is_wrapped:
        (output,) = output.values()
    if span.kind == "tool":
        as_written = isinstance(span.output, str) and not (
            is_wrapped or isinstance(output, str) or is_messages(output)
        )
        has_blocks = isinstance(first_of(output, "content"), list)
        text = span.output if as_written and not has_blocks else result_text(output)
        yield Turn("call", name=span.name, arguments=decode_payload(span.input) or {})
        yield Turn("result", text or span.error or "", span.name, failed=bool(span.error))
        return
    for document in output if isinstance(output, list) else [output]:
        document = first_of(document, "kwargs") or document
        about = decode_cell(first_of(document, "metadata"))
        name = first_of(about, "source", "title", "file_name", "url") or first_of(document, "title", "id")
        yield Turn("document", text_of(document), name and str(name)[:200])


def add_critique(round_: Data, critic: Span) -> None:
    """Add a critic's reply to the round. One in JSON may hold its score and verdict too."""
    output = decode_payload(critic.output)
    calls = [each for each in read_turns(output, "output") if each.kind == "call"]
    text = result_text(calls[-1].arguments) if calls else text_of(output)
    said = output if isinstance(output, dict) and not is_messages(output) else decode_cell(text)
    for key, value in said.items() if isinstance(said, dict) else ():
        name = (field_of(key) or ("",))[0]
        if name == "critique" and isinstance(value, str):
            round_["meta"]["critic_reply"], text = said, value
        elif name in ("score", "verdict"):
            round_["scores"].append(NamedScore(key, as_value(value)))
    if critic.error and not text:
        round_ |= {"verdict": "unknown", "reason": f"The critic's call failed: {critic.error}"}
    round_["critique"] = "\n\n".join(filter(None, (round_.get("critique"), text))) or None
