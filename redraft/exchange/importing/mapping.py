"""Defines the mapping, in which a person says how to read a file that does not explain itself."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, Self, cast, get_args

from pydantic import Field

from redraft.errors import RedraftError
from redraft.exchange.encoding import parse_encoding
from redraft.records import Record
from redraft.records.base import Verdict

FIELDS = (
    *("id", "task", "source", "round", "draft", "critique", "verdict", "score", "revision", "stop_reason"),
    *("group", "label", "reviewer", "criterion", "messages", "time", "title", "critic", "batch"),
)
SEVERAL = ("source", "criterion")
"""The fields that may have more than one column."""
Scale = tuple[float, float]
"""The worst score and the best."""
ChatReading = Literal["conversation", "each-reply", "revisions"]
_RANGE = re.compile(r"\s*(-?\d{1,9}(?:\.\d+)?)\s*(?:-|–|\.\.|to)\s*(-?\d{1,9}(?:\.\d+)?)\s*")


class Mapping(Record):
    columns: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """The columns for each field. An empty tuple leaves the field out, even if a column has its name."""
    verdicts: dict[str, Verdict] = Field(default_factory=dict)
    """What the file's own verdict words mean. Saying what true means also settles false, yes, no, 1 and 0."""
    scale: Scale | None = None
    scales: dict[str, Scale] = Field(default_factory=dict)
    """The scales of single scores, by name."""
    chat: ChatReading | None = None
    """How to read transcripts. With None, each is read as what it looks like."""
    rows: str | None = None
    """The dotted path to the list of rows in a JSON file."""
    sheet: str | None = None
    encoding: str | None = None

    def changed(self, by: "Mapping") -> Self:
        """Return this mapping, overridden by whatever `by` sets."""
        merged = {
            name: own | getattr(by, name) if isinstance(own, dict) else getattr(by, name) or own
            for name, own in self
        }
        return self.model_copy(update=merged)

    def scale_of(self, name: str) -> Scale | None:
        """Return the scale that was given for this one score."""
        return next((scale for each, scale in self.scales.items() if slug(each) == slug(name)), None)


def from_flags(
    pairs: Iterable[str],
    verdicts: Iterable[str],
    scales: Iterable[str],
    sheet: str | None,
    encoding: str | None = None,
    chat: ChatReading | None = None,
    rows: str | None = None,
) -> Mapping:
    columns: dict[str, tuple[str, ...]] = {}
    for pair in pairs:
        field, equals, column = (part.strip() for part in pair.partition("="))
        if not equals or field not in FIELDS:
            raise RedraftError(
                f"--map {pair}: write FIELD=COLUMN, where FIELD is one of {', '.join(FIELDS)}."
            )
        if field in columns and field not in SEVERAL:
            raise RedraftError(
                f"--map gives {field} twice. Only {' and '.join(SEVERAL)} may have several columns."
            )
        columns[field] = (*columns.get(field, ()), column) if column else ()
    words = {}
    for pair in verdicts:
        word, _, meaning = pair.rpartition("=")
        if not word.strip() or meaning not in get_args(Verdict):
            raise RedraftError(f"--verdict {pair}: write WORD=pass, WORD=fail or WORD=unknown.")
        words[word] = cast(Verdict, meaning)
    named = {name.strip(): parse_scale(scale) for name, _, scale in (each.rpartition("=") for each in scales)}
    return Mapping(
        columns=columns,
        verdicts=words,
        scale=named.pop("", None),
        scales=named,
        chat=chat,
        rows=rows,
        sheet=sheet,
        encoding=encoding and parse_encoding(encoding),
    )


def parse_scale(text: str) -> Scale:
    found = _RANGE.fullmatch(text)
    if not found or float(found[1]) == float(found[2]):
        raise RedraftError(f'"{text}" is not a scale. Give the worst score and the best, such as 1-5.')
    return float(found[1]), float(found[2])


@lru_cache(maxsize=4096)
def slug(name: str) -> str:
    """Return the name in snake case, in any script.

    `Stop Reason`, `stopReason` and `STOP-REASON` are all `stop_reason`.
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name)).casefold()
    kept = (each if unicodedata.category(each)[0] in "LMN" else " " for each in spaced)
    return "_".join("".join(kept).split())
