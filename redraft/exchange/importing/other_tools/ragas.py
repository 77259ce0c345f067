"""Reads Ragas's results, in which each metric is a column beside the sample's own."""

import math
from collections.abc import Set

from redraft.exchange.importing.columns.column_names import field_of
from redraft.exchange.importing.columns.joining import JoinedRun
from redraft.exchange.importing.columns.value_parsing import parse_number
from redraft.exchange.importing.mapping import slug
from redraft.exchange.importing.other_tools.base import Format
from redraft.exchange.rows import Row, make_row

_SAMPLE_FIELDS = frozenset(
    {
        "user_input",
        "retrieved_contexts",
        "reference_contexts",
        "retrieved_context_ids",
        "reference_context_ids",
        "response",
        "multi_responses",
        "reference",
        "rubrics",
        "persona_name",
        "query_style",
        "query_length",
        "synthesizer_name",
        "reference_tool_calls",
        "reference_topics",
    }
)
_METRICS = (
    "faithfulness",
    "answer_",
    "context_",
    "factual_",
    "semantic_",
    "agent_goal",
    "tool_call_",
    "topic_adh",
)


class Ragas(Format):
    title = "Ragas's results, with each metric as a criterion"
    fields = None
    follows_mapping = True

    @staticmethod
    def recognises(keys: Set[str]) -> bool:
        has_own = (
            "retrieved_contexts" in keys
            or "reference" in keys
            or any(key.startswith(_METRICS) for key in keys)
        )
        return "user_input" in keys and has_own and bool(keys - _SAMPLE_FIELDS)

    def take(self, row: Row, tabular: bool) -> JoinedRun | None:
        # A metric that failed is NaN.
        data = {
            key: each for key, each in row.data.items() if not (isinstance(each, float) and math.isnan(each))
        }
        mapped = {slug(each) for columns in self.reading.mapping.columns.values() for each in columns}
        scores = {
            key: value
            for key, value in data.items()
            if slug(key) not in _SAMPLE_FIELDS | mapped and _could_be_metric(key) and parse_number(value)
        }
        given = {"scores": scores} if scores and "scores" not in data else {}
        remade = make_row(
            row.number, {key: each for key, each in data.items() if not given or key not in scores} | given
        )
        return self.columns.take(
            remade._replace(fault=remade.fault or (row.fault if tabular else None)), tabular
        )


def _could_be_metric(column: str) -> bool:
    """Return whether a column of numbers may be a metric, and is not a field, an index or a count."""
    words = set(slug(column).split("_"))
    return not field_of(column) and not words & {
        "id",
        "index",
        "unnamed",
        "column",
        "latency",
        "tokens",
        "cost",
        "seconds",
    }
