"""Defines what a mapping form shows: how the top of a file would be read, and the saved mappings."""

from collections.abc import Callable
from typing import NamedTuple

from redraft.exchange.importing.columns.value_parsing import Questions
from redraft.exchange.importing.mapping import Mapping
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
    lists: list[str]
    """The paths in a JSON file that may hold its rows, where no draft was found."""
    fields: tuple[str, ...] | None
    """The fields that may be mapped, where a tool's format leaves only some to choose."""
    companion: str | None
    """What a second file may hold."""
    has_transcripts: bool
    """Whether there are transcripts that could be read another way."""
    unscaled: list[str]
    """The scores that need a scale before they can be criteria."""
    questions: Questions
    notes: list[str]
    problems: list[str]


class SavedMappings(NamedTuple):
    """The saved mappings, with the functions that save and delete one."""

    saved: dict[str, Mapping]
    save: Callable[[str, Mapping], None]
    forget: Callable[[str], None]
    may_change: bool = True
