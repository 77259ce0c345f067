"""Reads LangSmith's runs, as its API lists them and as its clients send them, in a post and a patch."""

from collections.abc import Iterator, Set

from redraft.exchange.importing.chats_and_traces.spans import Span, SpanKind
from redraft.exchange.importing.columns.named_scores import NamedScore, as_value
from redraft.exchange.importing.other_tools.base import TraceFormat, as_object, as_text, objects, snake_case
from redraft.exchange.rows import Data

_KINDS: dict[str, SpanKind] = {"llm": "model", "tool": "tool", "retriever": "retriever"}


class LangSmith(TraceFormat):
    title = "LangSmith's runs, with a run for each trace"

    @staticmethod
    def recognises(keys: Set[str]) -> bool:
        return "id" in keys and ("dotted_order" in keys or {"run_type", "inputs"} <= keys)

    def read_spans(self, data: Data) -> Iterator[tuple[str, Span]]:
        run = snake_case(data)
        # Each part of a dotted order is a start time and a run's id, from the root down.
        root = str(run.get("dotted_order") or "").partition(".")[0].partition("Z")[2]
        yield from _read_tree(run, as_text(run.get("trace_id")) or root or str(run.get("id")), None)


def _read_tree(run: Data, trace: str, parent: str | None) -> Iterator[tuple[str, Span]]:
    about = as_object(as_object(run.get("extra")).get("metadata"))
    kind, given = as_text(run.get("run_type")), as_object(run.get("inputs"))
    span = Span(
        str(run.get("id")),
        parent=as_text(run.get("parent_run_id")) or parent,
        name=as_text(run.get("name")),
        kind=_KINDS.get(kind, "step") if kind else None,
        start=run.get("start_time"),
        input=(given["input"] if kind == "tool" and given.keys() == {"input"} else given) or None,
        output=as_object(run.get("outputs")) or None,
        error=as_text(run.get("error")),
        scores={each: each for each in _read_feedback(as_object(run.get("feedback_stats")))},
        meta={"model": about.get("ls_model_name"), "thread_id": about.get("thread_id")},
    )
    yield trace, span
    for child in objects(run.get("child_runs")):
        yield from _read_tree(snake_case(child), trace, span.id)


def _read_feedback(stats: Data) -> Iterator[NamedScore]:
    for name, each in stats.items():
        if (mean := as_object(each).get("avg")) is not None:
            yield NamedScore(name, as_value(mean))
        else:
            yield from (NamedScore(name, word) for word in as_object(as_object(each).get("values")))
