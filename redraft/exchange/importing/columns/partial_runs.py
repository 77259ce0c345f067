"""Reads one row of a table, or of another tool's JSON, as part of a run."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from redraft.exchange.importing.chats_and_traces.conversations import (
    add_sources,
    describe_opening,
    find_replies,
)
from redraft.exchange.importing.chats_and_traces.messages import Turn, is_messages, read_turns, text_of
from redraft.exchange.importing.columns.column_layout import ColumnLayout, decode_cell
from redraft.exchange.importing.columns.column_names import GUESSED, is_score_column
from redraft.exchange.importing.columns.named_scores import NAMED, NamedScores, read_scores
from redraft.exchange.importing.columns.run_format_rows import normalise_context, normalise_details
from redraft.exchange.importing.columns.times import format_time
from redraft.exchange.importing.columns.value_parsing import is_blank
from redraft.exchange.importing.mapping import slug
from redraft.exchange.importing.reader_state import Reading
from redraft.exchange.rows import Data, Row, RowError, quote_cell, require_storable
from redraft.records import Assessment

_RUN_TEXT = ("stop_detail", "high_stakes")
_SCORE_OBJECTS = ("scores", "metrics")
_SYSTEM_COLUMNS = ("system", "system_prompt", "system_instruction")
_MOST_WORDS_IN_A_NAME = 5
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
    is_transcript: bool = False
    fault: RowError | None = None

    @property
    def is_one_rating(self) -> bool:
        """Whether the row gives one named person's label, so that other rows may give the others'."""
        labels = self.rounds[-1].get("labels") if self.rounds else None
        return (
            isinstance(labels, list)
            and len(labels) == 1
            and isinstance(labels[0], dict)
            and bool(labels[0].get("reviewer"))
        )


def normalise_id(value: Any) -> Any:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).strip() or None if isinstance(value, str) or type(value) is int else value


def parse_partial_run(
    row: Row, flat: Data, layout: ColumnLayout, reading: Reading, tabular: bool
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

    single, meanings = layout.single, reading.meanings
    # A column that is mapped by its name alone may hold something else.
    unfit = {
        column
        for name, column in single.items()
        if name not in reading.mapping.columns and not _is_fit(name, flat[column], column, tabular, reading)
    }
    single = {name: column for name, column in single.items() if column not in unfit} if unfit else single
    piece = PartialRun(row, number=read(single.get("round"), parse_round_number))
    piece.run = {name: read(single.get(name), _parse_name) for name in ("id", "group", "stop_reason")}
    piece.run |= {name: flat[single[name]] for name in ("batch", "title", "critic") if name in single}
    piece.run["time"] = read(single.get("time"), _parse_time)
    asked = (read(column, parse_text) for column in (single.get("task"), layout.task_input))
    piece.run["task"] = "\n\n".join(parts) if (parts := list(filter(None, asked))) else None
    earlier = next(
        (each for each in layout.sources if slug(each) == "context" and is_messages(decode_cell(flat[each]))),
        None,
    )
    sources = (column for column in layout.sources if column != earlier)
    piece.run["sources"] = [each for column in sources for each in read(column, _parse_sources) or ()]
    if "round" in single and not faults:
        faults += [
            f"{single[name]}: is missing. With a row for each round, every row needs its {name}"
            for name, value in (("id", piece.run["id"]), ("round", piece.number))
            if name in single and value is None
        ]
    converters: dict[str, Callable[[Any, str], Any]] = {"verdict": meanings.verdict, "score": meanings.score}
    for offset, step in layout.steps:
        fields = {name: read(column, converters.get(name, parse_text)) for name, column in step.items()}
        if fields := {name: value for name, value in fields.items() if value is not None}:
            piece.rounds.append(fields | ({"round": offset} if offset else {}))
    used = {column for columns in layout.used().values() for column in columns} - unfit
    rest = {key: value for key, value in row.data.items() if key not in used and value is not None}
    try:
        if earlier:
            piece.run = normalise_context(piece.run | {"context": decode_cell(flat[earlier])})
        else:
            _add_transcript(piece, flat, layout, rest, reading)
        _add_named_scores(piece, flat, layout, rest)
        if verdict := read(single.get("label"), meanings.verdict):
            label = {"reviewer": read(single.get("reviewer"), _parse_name), "verdict": verdict}
            if piece.rounds and verdict != "unknown":
                piece.rounds[-1]["labels"] = [label]
        _add_other_columns(piece, rest, reading, tabular)
        require_storable({"rounds": piece.rounds} | piece.run)
    except RowError as error:
        faults.append(str(error))
    piece.fault = RowError("; ".join(faults)) if faults else None
    return piece


def _is_fit(field_name: str, value: Any, column: str, tabular: bool, reading: Reading) -> bool:
    """Return whether the value can be the field that its column is named like, and count it if so."""
    if field_name not in GUESSED or value is None:
        return True
    is_fit, text = True, str(value)
    if field_name == "time":
        is_fit = format_time(value) is not None
    elif field_name == "messages":
        is_fit = is_messages(decode_cell(value))
    elif field_name == "critic" and (
        len(text.split()) > _MOST_WORDS_IN_A_NAME or (" " in text and text[-1] in ".!?")
    ):
        is_fit = False
        reading.notes[
            f"{column} holds sentences, and not a critic's name. If they are critiques, map critique to it."
        ] = None
    elif field_name == "batch" and tabular and text.strip().isdigit():
        is_fit = False
        reading.notes[
            f"{column} holds bare numbers, so the rows were kept together. To part them, map batch to it."
        ] = None
    if is_fit:
        reading.use(field_name, column)
    return is_fit


def _parse_time(value: Any, column: str) -> str | None:
    if (time := format_time(value)) is None and not is_blank(value):
        raise RowError(
            f"{column}: {quote_cell(value)} is not a time. Write it as 2026-05-04 or 2026-05-04 09:30"
        )
    return time


def parse_text(value: Any, column: str) -> str | None:
    if isinstance(value, str):
        return value
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return "\n".join(value) or None
    if is_messages(value):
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
    listed = decode_cell(value)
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


def parse_round_number(value: Any, column: str) -> int | None:
    if is_blank(value):
        return None
    if found := re.fullmatch(r"(?i)\s*(?:round|v|r|#)?\s*(\d{1,9})(?:[.,]0*)?\s*", str(value)):
        return int(found[1])
    raise RowError(f"{column}: {quote_cell(value)} should be a round's number: 0, 1, 2 and so on")


def _add_transcript(
    piece: PartialRun, flat: Data, layout: ColumnLayout, rest: Data, reading: Reading
) -> None:
    """Read the row's messages, which a column of their own may hold, or the task's and the draft's."""
    columns = (layout.single.get("messages"), layout.task_input, layout.single.get("task"))
    column = next((each for each in columns if each and is_messages(decode_cell(flat[each]))), None)
    given, draft_column = (piece.rounds[0], layout.steps[0][1].get("draft")) if piece.rounds else ({}, None)
    answer = read_turns(flat[draft_column], draft_column) if draft_column and "draft" in given else []
    if column is None and all(each.kind == "assistant" for each in answer):
        return
    turns = read_turns(decode_cell(flat[column]), column) if column else []
    if column in columns[1:] and column:
        lead = flat[layout.single["task"]] if column == layout.task_input else None
        turns, piece.run["task"] = [Turn("system", text_of(lead))] * bool(lead) + turns, None
    elif column is None:
        turns = [Turn("user", piece.run["task"])] * bool(piece.run["task"])
    elif (
        "draft" in given
        and piece.run["task"]
        and not {given["draft"], piece.run["task"]} & {each.text for each in turns}
    ):
        rest[column] = flat[column]  # They are about something else, such as the critic's own prompt.
        return
    if system := next((key for key in rest if slug(key) in _SYSTEM_COLUMNS), None):
        reading.also_used[system] = None
        turns.insert(0, Turn("system", text_of(rest.pop(system))))
    replies = find_replies(turns)
    if answer and [each[:2] for each in turns[: len(answer)]] == [each[:2] for each in answer[: len(turns)]]:
        turns = max(turns, answer, key=len)  # The output repeats the input, as an agent's state does.
    elif "draft" in given and not (replies and turns[replies[-1]].text == given["draft"]):
        turns += answer or [Turn("assistant", given["draft"])]
    chat = reading.transcripts.read(turns)
    if not chat["rounds"]:
        chat |= describe_opening(turns)
    piece.is_transcript = True
    piece.run |= {
        "task": piece.run["task"] or chat["task"],
        "sources": add_sources(piece.run["sources"], chat["sources"]),
        "context": chat["context"],
    }
    if rounds := chat["rounds"]:
        # The row's verdict is on the conversation's outcome.
        rounds[-1] |= {key: value for key, value in given.items() if key != "draft"}
        piece.rounds = rounds + piece.rounds[1:]


def _add_named_scores(piece: PartialRun, flat: Data, layout: ColumnLayout, rest: Data) -> None:
    """Give the row's scores of single qualities to its draft. Several drafts would leave them unclear."""
    found = rest.pop(NAMED) if isinstance(rest.get(NAMED), NamedScores) else ()
    if not piece.rounds or len(layout.steps) > 1:
        return
    given = {column: flat[column] for column in layout.criteria if flat[column] is not None}
    for key in [key for key in rest if slug(key) in _SCORE_OBJECTS]:
        if isinstance(scores := decode_cell(rest[key]), dict) and (
            slug(key) == "scores" or any(map(is_score_column, scores))
        ):
            given |= scores
    if found := NamedScores((*found, *read_scores(given))):
        piece.rounds[-1][NAMED] = found


def _add_other_columns(piece: PartialRun, rest: Data, reading: Reading, tabular: bool) -> None:
    """Add the unmapped columns: the run format's own fields as themselves, and any others as meta."""
    meta: Data = {}
    details: Data = {}
    for key, cell in rest.items():
        name = slug(key)
        value = decode_cell(cell) if tabular and name in (*_RUN_DATA, *_ROUND_DATA, "meta") else cell
        structured = not (tabular and isinstance(value, str)) and not (
            name == "scores" and isinstance(value, dict)
        )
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
            reading.kept_aside[key] = None
            continue
        reading.also_used[key] = None
    if details:
        piece.rounds[0] |= normalise_details(details, "", reading.meanings)
    if meta:
        holder = piece.rounds[0] if piece.number is not None and piece.rounds else piece.run
        holder["meta"] = holder.get("meta", {}) | meta
