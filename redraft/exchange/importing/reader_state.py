"""Holds what the parts of the reader share while they read one file."""

from collections import Counter
from collections.abc import Iterable

from redraft.exchange.importing.chats_and_traces.conversations import TranscriptReader
from redraft.exchange.importing.columns.named_scores import ScoreBook
from redraft.exchange.importing.columns.value_parsing import ValueParser
from redraft.exchange.importing.mapping import Mapping

_MOST_COLUMNS = 2000
_MOST_NAMED = 5


class Reading:
    """One file's mapping and parsers, and a record of how it was read, so that no guess is silent."""

    def __init__(self, mapping: Mapping, keeps_rows: bool = False) -> None:
        self.mapping = mapping
        self.keeps_rows = keeps_rows
        """Whether a run must remember its rows as they came, for a file of rejects."""
        self.meanings = ValueParser(mapping)
        self.transcripts = TranscriptReader(mapping.chat)
        self.scores = ScoreBook(mapping, self.meanings)
        self.columns: dict[str, None] = {}
        """Every column, dotted path, step and score that was seen, in order. A mapping chooses from these."""
        self.used: dict[str, dict[str, None]] = {}
        self.also_used: dict[str, None] = {}
        """The columns that are fields of the run format, and need no mapping."""
        self.unclear: dict[str, list[str]] = {}
        self.kept_aside: dict[str, None] = {}
        self.lists: list[str] = []
        """The paths to lists of objects in a first row that has no draft. One of them may hold the rows."""
        self.notes: dict[str, None] = {}
        self.left_out: Counter[tuple[str, str]] = Counter()
        self.left_out_names: dict[tuple[str, str], list[str]] = {}
        self.repeats = 0

    def see(self, names: Iterable[str]) -> None:
        if len(self.columns) < _MOST_COLUMNS:
            self.columns |= dict.fromkeys(names)

    def use(self, field: str, *columns: str) -> None:
        self.used.setdefault(field, {}).update(dict.fromkeys(columns))

    def leave_out(self, noun: str, why: str, name: object) -> None:
        """Count a row or a trace that gives no run."""
        self.left_out[noun, why] += 1
        if len(names := self.left_out_names.setdefault((noun, why), [])) < _MOST_NAMED:
            names.append(str(name))
