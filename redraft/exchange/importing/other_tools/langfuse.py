"""Reads Langfuse's exports: camelCase from its tables and API, snake_case from blob storage."""

from collections.abc import Iterator, Set
from contextlib import suppress

from redraft.exchange.importing.chats_and_traces.spans import WHOLE, Span, SpanKind
from redraft.exchange.importing.columns.column_layout import decode_cell
from redraft.exchange.importing.columns.named_scores import NamedScore
from redraft.exchange.importing.mapping import slug
from redraft.exchange.importing.other_tools.base import TraceFormat, as_object, as_text, objects, snake_case
from redraft.exchange.rows import Data

_TRACE_FIELDS = {"session_id", "user_id", "release", "project_id", "environment", "tags", "public"}
_META_FIELDS = ("user_id", "session_id", "environment", "release", "timestamp", "trace_name", "model")
_OTHER_LISTS = "tags trace_tags comments input output metadata observations scores tool_calls tool_call_names"
_KINDS: dict[str, SpanKind] = {
    "GENERATION": "model",
    "EVALUATOR": "evaluator",
    "TOOL": "tool",
    "RETRIEVER": "retriever",
}


class Langfuse(TraceFormat):
    title = "a Langfuse export, with a run for each trace"
    companion = "scores"
    follows_mapping = True

    @staticmethod
    def recognises(keys: Set[str]) -> bool:
        return _row_kind(keys) is not None

    def read_spans(self, data: Data) -> Iterator[tuple[str, Span]]:
        row = snake_case(data)
        kind, own = _row_kind(row.keys()), as_object(row.get("trace")) or data
        trace = as_text(snake_case(own).get("id")) or "" if kind == "trace" else ""
        observations = [data] if kind == "observation" else objects(row.get("observations"))
        scores = [data] if kind == "score" else objects(row.get("scores"))
        if kind == "trace" and trace:
            yield trace, _read_trace(own)
            observations = observations or objects(snake_case(own).get("observations"))
            scores = scores or objects(snake_case(own).get("scores"))
        for at, each in enumerate(observations):
            trace = as_text(snake_case(each).get("trace_id")) or trace
            yield trace, _read_observation(each, at)
        for score in map(snake_case, scores):
            yield as_text(score.get("trace_id")) or trace, _read_score(score)


def _row_kind(keys: Set[str]) -> str | None:
    if {"trace_id", "start_time", "type"} <= keys:
        return "observation"
    if {"trace_id", "name"} <= keys and ("data_type" in keys or {"value", "source"} <= keys):
        return "score"
    if "observations" in keys and (
        "trace" in keys or {"id", "timestamp"} <= keys or keys <= {"observations", "scores"}
    ):
        return "trace"
    has_trace_fields = "bookmarked" in keys or len(keys & _TRACE_FIELDS) > 2
    return "trace" if has_trace_fields and {"id", "timestamp", "input", "output"} <= keys else None


def _read_trace(data: Data) -> Span:
    row = snake_case(data)
    return Span(
        WHOLE,
        name=as_text(row.get("name")),
        kind="step",
        start=row.get("timestamp"),
        input=row.get("input"),
        output=row.get("output"),
        scores=_read_score_columns(data),
        meta={key: row.get(key) for key in ("name", *_META_FIELDS)},
    )


def _read_observation(data: Data, position: int) -> Span:
    row = snake_case(data)
    return Span(
        as_text(row.get("id")) or f"{row.get('start_time')} {position}",
        parent=as_text(row.get("parent_observation_id")),
        name=as_text(row.get("name")),
        kind=_KINDS.get(str(row.get("type")).upper(), "step"),
        start=row.get("start_time"),
        input=row.get("input"),
        output=row.get("output"),
        error=as_text(row.get("status_message")) or "an error" if row.get("level") == "ERROR" else None,
        scores=_read_score_columns(data),
        meta={key: row.get(key) for key in _META_FIELDS},
    )


def _read_score(row: Data) -> Span:
    stated = str(row.get("data_type") or "NUMERIC").upper()
    value: float | str | None = as_text(row.get("string_value")) or as_text(row.get("value"))
    with suppress(ValueError):
        number = float(str(row.get("value")))
        value = {"NUMERIC": number, "BOOLEAN": bool(number)}.get(stated, value)
    by_person = str(row.get("source")).upper() == "ANNOTATION"
    reviewer = as_text(row.get("author_user_id")) or "Langfuse annotation" if by_person else None
    score = NamedScore(str(row.get("name")), value, as_text(row.get("comment")), reviewer=reviewer)
    return Span(as_text(row.get("observation_id")) or WHOLE, scores={as_text(row.get("id")) or score: score})


def _read_score_columns(data: Data) -> dict[object, NamedScore]:
    """Return the scores in a table's export, where each score's name is a column with a list of values."""
    return {
        (name, at): NamedScore(name, value)
        for name, cell in data.items()
        if slug(name) not in _OTHER_LISTS.split() and isinstance(values := decode_cell(cell), list)
        for at, value in enumerate(values)
        if isinstance(value, str | int | float)
    }
