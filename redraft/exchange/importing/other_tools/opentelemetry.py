"""Reads OpenTelemetry's spans, in OTLP's JSON or flat, with the GenAI or the OpenInference attributes."""

import base64
import re
from collections.abc import Iterator, Set
from contextlib import suppress
from typing import Any

from redraft.exchange.importing.chats_and_traces.messages import first_of
from redraft.exchange.importing.chats_and_traces.spans import Span, SpanKind
from redraft.exchange.importing.columns.column_layout import decode_cell
from redraft.exchange.importing.columns.named_scores import NamedScore, as_value
from redraft.exchange.importing.other_tools.base import TraceFormat, as_object, as_text, objects, snake_case
from redraft.exchange.rows import Data

_RESOURCES = ("resourceSpans", "resource_spans", "batches")
_SCOPES = ("scopeSpans", "scope_spans", "instrumentationLibrarySpans")
_KINDS: dict[str, SpanKind] = {
    **dict.fromkeys(("chat", "text_completion", "generate_content", "completion", "llm"), "model"),
    **dict.fromkeys(("execute_tool", "tool"), "tool"),
    **dict.fromkeys(("retrieval", "retriever"), "retriever"),
    "evaluator": "evaluator",
}
_KIND_KEYS = ("openinference.span.kind", "gen_ai.operation.name", "llm.request.type", "traceloop.span.kind")
_META = {
    "model": ("gen_ai.response.model", "gen_ai.request.model", "llm.model_name"),
    "session_id": ("gen_ai.conversation.id", "session.id"),
    "user_id": ("user.id",),
    "service": ("service.name",),
    "environment": ("deployment.environment.name", "deployment.environment"),
}
_WRAPPERS = ("message", "message_content", "tool_call", "document")
"""The keys that OpenInference puts around each item of a list."""
_MOST_LEVELS = 12


class OpenTelemetry(TraceFormat):
    title = "OpenTelemetry spans, with a run for each trace"
    streamed = (frozenset(_RESOURCES), frozenset(_SCOPES), frozenset({"spans"}))

    @staticmethod
    def recognises(keys: Set[str]) -> bool:
        is_flat = "attributes" in keys and (
            {"trace_id", "span_id"} <= keys or {"context", "start_time"} <= keys
        )
        return is_flat or "resource_spans" in keys or keys == {"batches"} or "context_span_id" in keys

    def read_spans(self, data: Data) -> Iterator[tuple[str, Span]]:
        for trace, flat in flatten_spans(data):
            yield trace, _read_span(flat)


def flatten_spans(data: Data) -> Iterator[tuple[str, Data]]:
    """Yield each span in an OTLP request, or the row's one span, with its trace's id and its resource."""
    if (resources := first_of(data, *_RESOURCES)) is None:
        yield _trace_id(data), data
    for resource in objects(resources):
        for scope in objects(first_of(resource, *_SCOPES)):
            for span in objects(scope.get("spans")):
                yield _trace_id(span), span | {"resource": resource.get("resource")}


def is_root(span: Data) -> bool:
    return _read_id(span, "parent_span_id", "parent_id") is None


def _trace_id(span: Data) -> str:
    return _read_id(span, "trace_id") or ""


def _read_id(span: Data, *keys: str) -> str | None:
    """Return an id in hexadecimal. OTLP's JSON has it so, but protobuf's own JSON has base64."""
    row = snake_case(span)
    given = first_of(snake_case(row.get("context")) | row, *keys, *(f"context_{key}" for key in keys))
    text = (as_text(given) or "").removeprefix("0x")
    if len(text) in (12, 24) and text.endswith("="):
        with suppress(ValueError):
            text = base64.b64decode(text, validate=True).hex()
    return (text.lower() if re.fullmatch(r"[\dA-Fa-f]+", text) else text) or None


def read_attributes(holder: Any) -> Data:
    """Return the attributes of a span, an event or a resource, by their dotted names."""
    given = decode_cell(first_of(holder, "attributes"))
    if isinstance(given, list):
        return {str(each.get("key")): _read_value(each.get("value")) for each in objects(given)}
    columns = as_object(holder).items()  # Phoenix's tables have a column for each.
    named = {key.removeprefix("attributes."): each for key, each in columns if key.startswith("attributes.")}
    return dict(_flatten(as_object(given) | named, ""))


def _flatten(attributes: Data, path: str) -> Iterator[tuple[str, Any]]:
    for key, value in attributes.items():
        if value is not None:
            yield path + key, value
        if isinstance(value, dict) and path.count(".") < 3:
            yield from _flatten(value, f"{path}{key}.")


def _read_value(value: Any) -> Any:
    """Return the plain value in one of OTLP's, which names its type."""
    for key, inner in snake_case(value).items():
        if key == "array_value":
            return list(map(_read_value, objects(first_of(inner, "values"))))
        if key == "kvlist_value":
            return read_attributes({"attributes": first_of(inner, "values") or []})
        return inner
    return None


def _read_list(attributes: Data, name: str) -> list[Any] | None:
    """Return the list that is flattened into attributes such as `name.0.message.role`."""
    tree: Data = {}
    listed = enumerate(objects(attributes.get(name)))
    flat = {f"{at}.{key}": value for at, each in listed for key, value in each.items()}
    flat |= {key[len(name) + 1 :]: value for key, value in attributes.items() if key.startswith(f"{name}.")}
    for key, value in flat.items():
        *path, last = (
            each for each in key.split(".", _MOST_LEVELS) if each not in _WRAPPERS or "." not in key
        )
        node: Any = tree
        for step in path:
            node = node.setdefault(step, {}) if isinstance(node, dict) else None
        if isinstance(node, dict) and path:
            node[last] = value
    return found if isinstance(found := _with_lists(tree), list) else None


def _with_lists(node: Any) -> Any:
    if isinstance(node, list):
        return list(map(_with_lists, node))
    if not isinstance(node, dict):
        return node
    if node and all(re.fullmatch(r"[0-9]{1,9}", key) for key in node):
        return [_with_lists(node[key]) for key in sorted(node, key=int)]
    return {key: _with_lists(value) for key, value in node.items()}


def _read_span(data: Data) -> Span:
    row, own = snake_case(data), read_attributes(data)
    events = [
        (str(each.get("name")), read_attributes(each))
        for each in objects(first_of(row, "events", "span_events"))
    ]
    attributes = read_attributes(row.get("resource"))
    # Earlier versions of the conventions put the messages in events.
    for each in (*(fields for name, fields in events if name.startswith("gen_ai.")), own):
        attributes |= each
    asked, answered = _read_input(attributes, events), _read_output(attributes, events)
    stated = first_of(attributes, *_KIND_KEYS) or row.get("span_kind")
    kind = _KINDS.get(str(stated).lower(), "model" if answered and not stated else "step")
    if kind in ("tool", "retriever"):
        asked = first_of(attributes, "gen_ai.tool.call.arguments", "gcp.vertex.agent.tool_call_args")
        answered = first_of(attributes, "gen_ai.tool.call.result", "gcp.vertex.agent.tool_response")
        answered = (
            answered
            or attributes.get("gen_ai.retrieval.documents")
            or _read_list(attributes, "retrieval.documents")
        )
    name = kind == "tool" and first_of(attributes, "gen_ai.tool.name", "tool.name")
    return Span(
        _read_id(data, "span_id") or str(row.get("name")),
        parent=_read_id(data, "parent_span_id", "parent_id"),
        name=as_text(name or row.get("name")),
        kind=kind,
        start=first_of(row, "start_time_unix_nano", "start_time"),
        input=asked or first_of(attributes, "input.value", "traceloop.entity.input"),
        output=answered or first_of(attributes, "output.value", "traceloop.entity.output"),
        error=_read_error(row),
        scores={each: each for each in (_read_score(fields) for _, fields in (*events, ("", own))) if each},
        meta={field: as_value(first_of(attributes, *keys)) for field, keys in _META.items()},
    )


def _read_input(attributes: Data, events: list[tuple[str, Data]]) -> Any:
    said = [
        {"role": found[1]} | {key: decode_cell(value) for key, value in fields.items()}
        for name, fields in events
        if (found := re.fullmatch(r"gen_ai\.(\w+)\.message", name))
    ]
    messages = decode_cell(
        attributes.get("gen_ai.input.messages")
        or _read_list(attributes, "llm.input_messages")
        or _read_list(attributes, "gen_ai.prompt")
        or first_of(attributes, "gen_ai.prompt", "gcp.vertex.agent.llm_request")
        or said
    )
    if isinstance(messages, list) and (system := attributes.get("gen_ai.system_instructions")):
        return [{"role": "system", "content": decode_cell(system)}, *messages]
    return messages


def _read_output(attributes: Data, events: list[tuple[str, Data]]) -> Any:
    choices = [fields for name, fields in events if name == "gen_ai.choice"]
    messages = decode_cell(
        attributes.get("gen_ai.output.messages")
        or _read_list(attributes, "llm.output_messages")
        or _read_list(attributes, "gen_ai.completion")
        or first_of(attributes, "gen_ai.completion", "gcp.vertex.agent.llm_response")
        or [{"content": decode_cell(first_of(each, "message", "content"))} for each in choices]
    )
    # Several messages are alternatives, of which applications take the first.
    return (
        [{"role": "assistant"} | each for each in objects(messages)[:1]]
        if isinstance(messages, list)
        else messages
    )


def _read_error(row: Data) -> str | None:
    status = snake_case(row.get("status")) or row
    is_error = str(first_of(status, "code", "status_code")).upper() in ("2", "ERROR", "STATUS_CODE_ERROR")
    return (
        as_text(first_of(status, "message", "description", "status_message")) or "an error"
        if is_error
        else None
    )


def _read_score(fields: Data) -> NamedScore | None:
    if not (name := fields.get("gen_ai.evaluation.name")):
        return None
    number, label = (fields.get(f"gen_ai.evaluation.score.{key}") for key in ("value", "label"))
    verdict = str(label).lower() if str(label).lower() in ("pass", "fail") else None
    note = as_text(fields.get("gen_ai.evaluation.explanation"))
    return NamedScore(str(name), as_value(label if number is None else number), note, verdict)
