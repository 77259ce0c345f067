"""Defines what a mapping form shows: how the top of a file would be read, and the saved mappings."""

from collections.abc import Callable
from typing import NamedTuple

from redraft.exchange.importing.mapping import Mapping
from redraft.exchange.importing.value_parsing import Questions
from redraft.records import Run


class Preview(NamedTuple):
    first: Run | None
    runs: int
    rounds: int
    rows: int | None
    """How many rows were read, where that may not be all."""
    columns: list[str]
    used: dict[str, list[str]]
    sheets: list[str]
    langfuse: bool
    questions: Questions
    notes: list[str]
    problems: list[str]


class SavedMappings(NamedTuple):
    """The saved mappings, with the functions that save and delete one."""

    saved: dict[str, Mapping]
    save: Callable[[str, Mapping], None]
    forget: Callable[[str], None]
    may_change: bool = True
