"""Reads one row of a table, or of another tool's JSON, as part of a run."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from redraft.exchange.importing.chat import TRANSCRIPT_COLUMNS, from_transcript, is_transcript, text_of
from redraft.exchange.importing.column_layout import Layout, decode_json_cell
from redraft.exchange.importing.mapping import slug
from redraft.exchange.importing.run_format_rows import normalise_details
from redraft.exchange.importing.value_parsing import ValueParser, is_blank
from redraft.exchange.rows import Data, Row, RowError, quote_cell, require_storable
from redraft.records import Assessment

_RUN_TEXT = ("batch", "title", "critic", "stop_detail", "high_stakes")
_RUN_DATA = ("constraints", "setup", "stop_calls", "execution", "step_of")
_ROUND_TEXT = ("reason", "confirmed_by", "raw_reply", "critic_model", "sources_id")
_ROUND_DATA = {*Assessment.model_fields, "labels", "history"} - {"critique", "verdict", "score"}
_NUMBERED_TEXT = ("kept", "parent", "author", "gate")


@dataclass
class PartialRun:
    """The part of a run that one row gives."""

    row: Row
    run: Data = field(default_factory=dict)
    rounds: list[Data] = field(default_factory=list)
    """The row's rounds. Each may hold the `revision` that followed it."""
    number: int | None = None
    """The round's number, where the file has a row for each round."""
    kept_aside: list[str] = field(default_factory=list)
    """The columns that went into meta."""
    fault: RowError | None = None


def normalise_id(value: Any) -> Any:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).strip() or None if isinstance(value, str) or type(value) is int else value


def parse_partial_run(
    row: Row, flat: Data, layout: Layout, meanings: ValueParser, tabular: bool
) -> PartialRun:
    """Return the part of a run that the row gives.

    Every field is tried, so that all of a row's faults are named together.
    """
    faults: list[str] = []

    def read(column: str | None, convert: Callable[[Any, str], Any]) -> Any:
        try:
            return None if column is None or flat[column] is None else convert(flat[column], column)
        except RowError as error:
            faults.append(str(error))
            return None

    single = layout.single
    piece = PartialRun(row, number=read(single.get("round"), _parse_round_number))
    piece.run = {name: read(single.get(name), _parse_name) for name in ("id", "group", "stop_reason")}
    piece.run["task"] = read(single.get("task"), _parse_text)
    piece.run["sources"] = [each for column in layout.sources for each in read(column, _parse_sources) or ()]
    if "round" in single and not faults:
        faults += [
            f"{single[name]}: is missing. With a row for each round, every row needs its {name}"
            for name, value in (("id", piece.run["id"]), ("round", piece.number))
            if name in single and value is None
        ]
    converters = {"verdict": meanings.verdict, "score": meanings.score}
    for offset, step in layout.steps:
        fields = {name: read(column, converters.get(name, _parse_text)) for name, column in step.items()}
        if fields := {name: value for name, value in fields.items() if value is not None}:
            piece.rounds.append(fields | ({"round": offset} if offset else {}))
    used = {column for columns in layout.used().values() for column in columns}
    rest = {key: value for key, value in row.data.items() if key not in used and value is not None}
    try:
        _add_transcript(piece, rest)
        if verdict := read(single.get("label"), meanings.verdict):
            label = {"reviewer": read(single.get("reviewer"), _parse_name), "verdict": verdict}
            if piece.rounds and verdict != "unknown":
                piece.rounds[-1]["labels"] = [label]
        _add_other_columns(piece, rest, meanings, tabular)
        require_storable({"rounds": piece.rounds} | piece.run)
    except RowError as error:
        faults.append(str(error))
    piece.fault = RowError("; ".join(faults)) if faults else None
    return piece


def _parse_text(value: Any, column: str) -> str | None:
    if isinstance(value, str):
        return value
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return "\n".join(value) or None
    if is_transcript(value) or is_transcript([value]):
        return text_of(value)
    if isinstance(value, dict | list):
        inner = next(iter(value), "") if isinstance(value, dict) else 0
        raise RowError(f"{column}: should be text. Map a path inside it, such as {column}.{inner}")
    return json.dumps(value)


def _parse_name(value: Any, column: str) -> Any:
    if not isinstance(name := normalise_id(value), str | None):
        raise RowError(f"{column}: should be text or a whole number")
    return name


def _parse_sources(value: Any, column: str) -> list[Any]:
    listed = decode_json_cell(value)
    if isinstance(value, str) and not (
        isinstance(listed, list) and all(isinstance(each, str) or _has_text(each) for each in listed)
    ):
        return [value] if value.strip() else []
    return [
        each
        if isinstance(each, str) or (_has_text(each) and each.keys() <= {"id", "text"})
        else text_of(each)
        for each in (listed if isinstance(listed, list) else [listed])
    ]


def _has_text(value: Any) -> bool:
    return isinstance(value, dict) and "text" in value


def _parse_round_number(value: Any, column: str) -> int | None:
    if is_blank(value):
        return None
    if found := re.fullmatch(r"(?i)\s*(?:round|v|r|#)?\s*(\d{1,9})(?:[.,]0*)?\s*", str(value)):
        return int(found[1])
    raise RowError(f"{column}: {quote_cell(value)} should be a round's number: 0, 1, 2 and so on")


def _add_transcript(piece: PartialRun, rest: Data) -> None:
    column = next(
        (
            key
            for key in rest
            if slug(key) in TRANSCRIPT_COLUMNS and is_transcript(decode_json_cell(rest[key]))
        ),
        None,
    )
    given = piece.rounds[0] if piece.rounds else {}
    if column is None or ("draft" in given and piece.run["task"]):
        return
    chat = from_transcript(decode_json_cell(rest.pop(column)), column)
    piece.run["task"] = piece.run["task"] or chat["task"]
    piece.run["sources"] += chat["sources"]
    rounds = chat["rounds"]
    if rounds and given.get("draft") in (None, rounds[-1]["draft"]):
        rounds[-1] |= given  # The row's verdict is on the conversation's outcome.
        piece.rounds = rounds
    else:
        piece.rounds = rounds + piece.rounds


def _add_other_columns(piece: PartialRun, rest: Data, meanings: ValueParser, tabular: bool) -> None:
    """Add the unmapped columns: the run format's own fields as themselves, and any others as meta."""
    meta: Data = {}
    details: Data = {}
    for key, cell in rest.items():
        name = slug(key)
        value = decode_json_cell(cell) if tabular and name in (*_RUN_DATA, *_ROUND_DATA, "meta") else cell
        structured = not (tabular and isinstance(value, str))
        if name in _RUN_TEXT or (structured and name in _RUN_DATA):
            piece.run[name] = value
        elif name == "meta" and isinstance(value, dict):
            meta |= value
        elif piece.rounds and (
            name in _ROUND_TEXT
            or (structured and name in _ROUND_DATA)
            or (name in _NUMBERED_TEXT and piece.number is not None)
        ):
            details[name] = value
        else:
            meta[name if tabular and name and name not in meta else key] = cell
            piece.kept_aside.append(key)
    if details:
        piece.rounds[0] |= normalise_details(details, "", meanings)
    if meta:
        (piece.rounds[0] if piece.number is not None and piece.rounds else piece.run)["meta"] = meta
