"""Reads Langfuse's exports: camelCase from its tables and API, snake_case from blob storage.

A trace is a run. Its generations are drafts and critiques, and its scores are verdicts, scores and labels.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from redraft.exchange.importing.chat import from_transcript, is_transcript, text_of
from redraft.exchange.importing.column_layout import decode_json_cell
from redraft.exchange.importing.column_names import field_of
from redraft.exchange.importing.joining import JoinedRun
from redraft.exchange.importing.langfuse_scores import LangfuseScore, ScoreNames, inline_scores, score_of
from redraft.exchange.importing.mapping import Mapping, slug
from redraft.exchange.importing.value_parsing import ValueParser
from redraft.exchange.rows import Data, Row, RowError, require_storable

_TRACE_FIELDS = {"session_id", "user_id", "release", "project_id", "environment", "tags", "public"}
_CRITIC = re.compile(r"(^|_)(critic|critiq|judg|eval|review|feedback|grade|grading|reflect)")
_WRITER = re.compile(r"(^|_)(revis|refin|rewrit|improv|apply|write|fix)")
_META_FIELDS = ("name", "user_id", "session_id", "environment", "release", "timestamp", "trace_name")


def langfuse_kind(row: Data) -> str | None:
    """Return whether the row is a Langfuse observation, score or trace, or None if it is none of them."""
    keys = set(map(slug, row))
    if {"trace_id", "start_time", "type"} <= keys:
        return "observation"
    if {"trace_id", "name"} <= keys and ("data_type" in keys or {"value", "source"} <= keys):
        return "score"
    if "observations" in keys and ("trace" in keys or {"id", "timestamp"} <= keys):
        return "trace"
    has_trace_fields = "bookmarked" in keys or len(keys & _TRACE_FIELDS) > 2
    return "trace" if has_trace_fields and {"id", "timestamp", "input", "output"} <= keys else None


@dataclass
class _Trace:
    rows: list[Row] = field(default_factory=list)
    fields: Data = field(default_factory=dict)
    observations: dict[str, Data] = field(default_factory=dict)
    scores: dict[object, LangfuseScore] = field(default_factory=dict)


class LangfuseTraces:
    """A collector that groups an export's rows by trace, and makes a run of each trace."""

    def __init__(self, mapping: Mapping, meanings: ValueParser) -> None:
        self._mapping, self._meanings = mapping, meanings
        self._traces: dict[str, _Trace] = defaultdict(_Trace)
        self.names: set[str] = set()
        """The names of generations and scores, which a mapping chooses from."""
        self.used: dict[str, list[str]] = defaultdict(list)
        self.notes: list[str] = []

    def add(self, row: Row, kind: str, own: bool = True) -> None:
        """Add a row to its trace. `own` is false for a row from a separate file of scores."""
        data = _snake_case_keys(row.data)
        if isinstance(data.get("trace"), dict) and kind == "trace":
            data = _snake_case_keys(data["trace"]) | {
                key: data[key] for key in ("observations", "scores") if data.get(key)
            }
        trace = self._traces[str(data.get("id" if kind == "trace" else "trace_id") or "")]
        trace.rows += [row] if own else []
        scores = [data] if kind == "score" else list(map(_snake_case_keys, _objects(data.get("scores"))))
        if kind == "trace":
            trace.fields = data
            trace.scores |= {each: each for each in inline_scores(row.data, None)}
        nested = _objects(data.get("observations"))
        for raw in [row.data] if kind == "observation" else nested:
            seen = _snake_case_keys(raw)
            name = str(seen.get("id") or len(trace.observations))
            trace.observations[name] = seen | {"id": name}
            trace.scores |= {each: each for each in inline_scores(raw, name)}
        trace.scores |= {
            str(each.get("id") or len(trace.scores) + n): score_of(each) for n, each in enumerate(scores)
        }

    def runs(self) -> Iterator[JoinedRun]:
        traces = {name: each for name, each in self._traces.items() if each.fields or each.observations}
        if stray := sum(len(each.scores) for name, each in self._traces.items() if name not in traces):
            self.notes.append(
                f"{stray:,} of its scores are for traces that it does not hold, and were left out."
            )
        scores = [score for trace in traces.values() for score in trace.scores.values()]
        self.names |= {score.name for score in scores}
        self.names |= {_name(each) for trace in traces.values() for each in _generations(trace)}
        names = ScoreNames(scores, self._mapping, self._meanings)
        self.used |= {role: [name] for role, name in names.chosen.items()}
        for name, trace in traces.items():
            try:
                if fault := names.fault or next((row.fault for row in trace.rows if row.fault), None):
                    raise fault
                yield JoinedRun(trace.rows, require_storable(self._build_run(name, trace, names)))
            except RowError as error:
                yield JoinedRun(trace.rows, faults=[(trace.rows[0], error)])

    def _role(self, generation: Data) -> str | None:
        name, chosen = _name(generation), self._mapping.columns
        for role in ("critique", "draft", "revision"):
            if name in chosen.get(role, ()):
                return role
        judges = _CRITIC.search(slug(name)) and not _WRITER.search(slug(name))
        role = "critique" if judges or _type(generation) == "EVALUATOR" else "draft"
        return None if role in chosen else role

    def _build_run(self, name: str, trace: _Trace, names: ScoreNames) -> Data:
        rounds: list[Data] = []
        round_of: dict[str | None, Data] = {}
        roots = [each for each in trace.observations.values() if not each.get("parent_observation_id")]
        whole = trace.fields or next((each for each in roots if _type(each) != "GENERATION"), {})
        asked = _decode_payload(whole.get("input"))
        for generation in _generations(trace):
            role, output = self._role(generation), _decode_payload(generation.get("output"))
            if role == "critique" and rounds:
                self._add_critique(rounds[-1], output)
            elif role in ("draft", "revision") and (draft := _extract_draft(output)):
                rounds.append({"draft": draft, "meta": {"observation_id": generation["id"]}})
                asked = asked or _decode_payload(generation.get("input"))
            else:
                continue
            round_of[generation["id"]] = rounds[-1]
            if _name(generation) not in self.used[role]:
                self.used[role].append(_name(generation))
        if not rounds and (draft := _extract_draft(_decode_payload(whole.get("output")))):
            rounds.append({"draft": draft, "meta": {}})
        by_round: dict[int, list[LangfuseScore]] = defaultdict(list)
        for score in trace.scores.values() if rounds else ():
            by_round[id(round_of.get(score.observation, rounds[-1]))].append(score)
        for round_ in rounds:
            names.apply(by_round[id(round_)], round_)
        about = next(iter(trace.observations.values()), {}) | {"name": None} | trace.fields
        meta = {key: about[key] for key in _META_FIELDS if about.get(key)}
        return {"id": name, "rounds": rounds, "meta": meta} | _extract_task(asked)

    def _add_critique(self, round_: Data, output: Any) -> None:
        """Add a critic's output to the round, as its critique, score and verdict.

        A critic often answers in JSON. A field that is not clear stays in the critique's text.
        """
        text = text_of(output)
        fields = decode_json_cell(text)
        for key, value in fields.items() if isinstance(fields, dict) else ():
            name = (field_of(key) or ("",))[0]
            if name == "critique" and isinstance(value, str):
                round_["meta"]["critic_reply"], text = fields, value
            elif name == "score":
                round_["score"] = self._meanings.score(value, key)
            elif name == "verdict":
                round_["verdict"] = self._meanings.verdict(value, key)
        round_["critique"] = "\n\n".join(filter(None, (round_.get("critique"), text))) or None


def _snake_case_keys(data: Data) -> Data:
    return {slug(key): value for key, value in data.items()}


def _objects(value: Any) -> list[Data]:
    listed = decode_json_cell(value)
    return [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []


def _name(observation: Data) -> str:
    return str(observation.get("name") or "unnamed")


def _type(observation: Data) -> str:
    return str(observation.get("type")).upper()


def _generations(trace: _Trace) -> list[Data]:
    found = [each for each in trace.observations.values() if _type(each) in ("GENERATION", "EVALUATOR")]
    return sorted(found, key=lambda each: str(each.get("start_time")).replace("T", " ").removesuffix("Z"))


def _decode_payload(value: Any) -> Any:
    """Return an input or output with any JSON in it decoded.

    Inputs and outputs are often JSON inside a string, and in CSV that string may be quoted again.
    """
    if isinstance(value, str) and value.startswith('"'):
        with suppress(ValueError):
            value = json.loads(value)
    inner = decode_json_cell(value)
    return value if isinstance(inner, list) and not _objects(inner) and inner is not value else inner


def _extract_draft(output: Any) -> str:
    if isinstance(output, dict) and output.get("tool_calls"):
        return ""
    named = _by_field(output)
    return text_of(named.get("draft") or named.get("revision") or output)


def _by_field(value: Any) -> Data:
    items = value.items() if isinstance(value, dict) else ()
    return {named[0]: item for key, item in items if (named := field_of(key))}


def _extract_task(asked: Any) -> Data:
    if isinstance(asked, dict):
        asked = asked.get("messages") or asked.get("kwargs") or asked.get("args") or asked
    if is_transcript(asked):
        chat = from_transcript(asked, "input")
        if not chat["rounds"]:
            return {"task": chat["task"], "sources": chat["sources"]}
    named = _by_field(asked)
    sources = named.get("source") or []
    listed = sources if isinstance(sources, list) else [sources]
    return {"task": text_of(named.get("task", asked)) or None, "sources": list(map(text_of, listed))}
