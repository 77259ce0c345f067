"""Works out which of a row's columns hold which fields."""

import ast
import json
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from redraft.exchange.importing.columns.column_names import (
    PER_ROUND,
    RIVAL_VERDICT,
    field_of,
    is_score_column,
    normalise_column,
)
from redraft.exchange.importing.mapping import SEVERAL, Mapping, slug
from redraft.exchange.rows import Data, RowError

_ASSESSMENT_FIELDS = ("critique", "verdict", "score")
_MAX_DEPTH = 6
_STRING = r"""(?:'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")"""
_STRING_LIST = re.compile(rf"\s*\[\s*(?:{_STRING}[\s,]*+)++\]\s*")
_MOST_PRINTED_ITEMS = 50_000
"""Python's parser takes hundreds of bytes for each item."""


def decode_cell(value: Any) -> Any:
    """Return the list or object that a cell holds, as JSON or as Python prints it, or else the cell."""
    if not (isinstance(value, str) and value.lstrip().startswith(("[", "{"))):
        return value
    with suppress(ValueError, RecursionError):
        return json.loads(value)
    if "'" not in value or value.count(",") + value.count("'") > _MOST_PRINTED_ITEMS:
        return value
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        if _STRING_LIST.fullmatch(value):  # NumPy prints no commas, and Python would run the texts together.
            return [ast.literal_eval(each) for each in re.findall(_STRING, value)]
        return json.loads(json.dumps(ast.literal_eval(value.strip())))
    return value


def flatten_row(row: Data, mapping: Mapping) -> Data:
    """Return every value by its dotted path. A JSON cell is decoded if a mapped path leads into it."""
    entered = {
        slug(path.split(".")[0]) for paths in mapping.columns.values() for path in paths if "." in path
    }
    flat = dict(row)

    def add(path: str, value: Any, depth: int) -> None:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            flat.setdefault(f"{path}.{key}", item)
            if depth < _MAX_DEPTH and isinstance(item, dict | list):
                add(f"{path}.{key}", item, depth + 1)

    for key, value in row.items():
        if isinstance(value := decode_cell(value) if slug(key) in entered else value, dict | list):
            add(key, value, 1)
    return flat


@dataclass
class ColumnLayout:
    """The columns that hold each field, for rows with one set of columns."""

    single: dict[str, str] = field(default_factory=dict)
    sources: list[str] = field(default_factory=list)
    criteria: list[str] = field(default_factory=list)
    task_input: str | None = None
    """The column that follows the task's, where one holds an instruction and the other what it is about."""
    steps: list[tuple[int, dict[str, str]]] = field(default_factory=list)
    """The columns of each draft in the row, with how many rounds it comes after the first."""
    unclear: dict[str, list[str]] = field(default_factory=dict)
    """Fields that several columns could be, and that were given none."""

    def used(self) -> dict[str, list[str]]:
        columns = {name: [column] for name, column in self.single.items()}
        for _, step in self.steps:
            for name, column in step.items():
                columns.setdefault(name, []).append(column)
        if self.task_input:
            columns["task"].append(self.task_input)
        return columns | ({"source": self.sources} if self.sources else {})


def match_columns(wanted: str, paths: Sequence[str]) -> dict[int | None, str]:
    """Return the column named `wanted` or, if that has a star, the matching columns by their numbers."""
    if wanted in paths:
        return {None: wanted}
    if "*" in wanted:
        pattern = re.compile(r"(\d{1,3})".join(map(re.escape, wanted.split("*", 1))), re.IGNORECASE)
        return {int(found[1]): path for path in paths if (found := pattern.fullmatch(path))}
    alike = [path for path in paths if slug(path) == slug(wanted) != ""]
    return {None: alike[0]} if alike else {}


def layout_of(paths: Sequence[str], plain: Sequence[str], mapping: Mapping) -> ColumnLayout:
    """Return the layout of these columns. Only those in `plain` may be mapped automatically."""
    layout = ColumnLayout()
    found: dict[str, dict[int | None, str]] = defaultdict(dict)
    for name, columns in mapping.columns.items():
        for column in columns:
            if name in SEVERAL:
                several = layout.sources if name == "source" else layout.criteria
                several += match_columns(column, paths).values()
            else:
                found[name] = match_columns(column, paths)
    taken = {
        *layout.sources,
        *layout.criteria,
        *(column for columns in found.values() for column in columns.values()),
    }
    candidates: dict[tuple[str, int | None], list[str]] = defaultdict(list)
    for column in plain:
        if column not in taken and (named := field_of(column)) and named[0] not in mapping.columns:
            candidates[named].append(column)
    for (name, number), alike in sorted(candidates.items(), key=lambda item: item[0][1] or 0):
        exact = [column for column in alike if normalise_column(column) in (name, f"{name}s")] or alike
        by_name = {
            normalise_column(column).replace("instructions", "instruction"): column for column in exact
        }
        if name == "verdict" and "success" in by_name:
            exact = _without_status(exact, by_name["success"], [each for each in plain if each not in taken])
        if name == "source":
            layout.sources += exact
        elif name == "task" and by_name.keys() == {"instruction", "input"}:
            found[name][number], layout.task_input = by_name["instruction"], by_name["input"]
        elif name == "time" or len(exact) == 1:
            found[name][number] = exact[0]
        elif name == "draft":
            raise RowError(f"draft: could be {' or '.join(exact)}. Choose one, as in --map draft={exact[0]}")
        else:
            layout.unclear[name] = exact
    layout.single = {
        name: each[None] for name, each in found.items() if None in each and name not in PER_ROUND
    }
    if "label" not in layout.single:
        layout.single.pop("reviewer", None)
    layout.steps = _steps(found, paths)
    if "criterion" not in mapping.columns:
        used = {column for columns in layout.used().values() for column in columns}
        free = (column for column in plain if column not in used)
        layout.criteria = [column for column in free if is_score_column(column) or mapping.scale_of(column)]
    return layout


def _without_status(verdicts: list[str], status: str, columns: Sequence[str]) -> list[str]:
    """Return the columns that may hold the verdict. `success` is one only if no other could be."""
    if others := [each for each in verdicts if each != status]:
        return others
    if rival := next((each for each in columns if RIVAL_VERDICT.fullmatch(normalise_column(each))), None):
        raise RowError(
            f"verdict: could be {rival}, or {status}, which may say only that the call worked. "
            f"Choose one, as in --map verdict={rival}"
        )
    return verdicts


def _steps(found: dict[str, dict[int | None, str]], paths: Sequence[str]) -> list[tuple[int, dict[str, str]]]:
    def step(number: int | None) -> dict[str, str]:
        return {name: found[name][number] for name in PER_ROUND if number in found[name]}

    numbers = sorted({number for name in PER_ROUND for number in found[name] if number is not None})
    opening, numbered = step(None), [(number, step(number)) for number in numbers]
    if not any("draft" in each or "revision" in each for _, each in numbered):
        return [(0, opening)]  # Beside one draft, score_1 and score_2 are not rounds.
    first = numbers[0]
    if "draft" not in opening:  # Which draft a lone `score` belongs to is not known, so it stays in meta.
        return [(number - first, each) for number, each in numbered]
    if len(opening) == 1 and "draft" not in numbered[0][1] and not _judges_revision(numbered[0][1], paths):
        # draft, critique_1, revision_1, critique_2: each critique leads to the revision of its number.
        numbered[0] = first, opening | numbered[0][1]
        return [(number - first, each) for number, each in numbered]
    for _, each in numbered:
        if "draft" not in each and "revision" in each:
            each["draft"] = each.pop("revision")
    return [(0, opening), *((number - first + 1, each) for number, each in numbered)]


def _judges_revision(step: dict[str, str], paths: Sequence[str]) -> bool:
    """Return whether the step's critique, verdict and score columns all follow its revision."""
    judged = [paths.index(step[name]) for name in _ASSESSMENT_FIELDS if name in step]
    return "revision" in step and bool(judged) and paths.index(step["revision"]) < min(judged)
