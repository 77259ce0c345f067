"""Defines the mapping, in which a person says how to read a file that does not explain itself."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Self, cast, get_args

from pydantic import Field

from redraft.errors import RedraftError
from redraft.exchange.encoding import parse_encoding
from redraft.records import Record
from redraft.records.base import Verdict

FIELDS = (
    *("id", "task", "source", "round", "draft", "critique", "verdict", "score", "revision", "stop_reason"),
    *("group", "label", "reviewer"),
)
_RANGE = re.compile(r"\s*(-?\d{1,9}(?:\.\d+)?)\s*(?:-|–|\.\.|to)\s*(-?\d{1,9}(?:\.\d+)?)\s*")


class Mapping(Record):
    columns: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """The columns for each field. An empty tuple leaves the field out, even if a column has its name."""
    verdicts: dict[str, Verdict] = Field(default_factory=dict)
    """What the file's own verdict words mean. Saying what true means also settles false, yes, no, 1 and 0."""
    scale: tuple[float, float] | None = None
    """The worst score and the best."""
    sheet: str | None = None
    encoding: str | None = None

    def changed(self, by: "Mapping") -> Self:
        """Return this mapping, overridden by whatever `by` sets."""
        return self.model_copy(
            update={
                "columns": self.columns | by.columns,
                "verdicts": self.verdicts | by.verdicts,
                "scale": by.scale or self.scale,
                "sheet": by.sheet or self.sheet,
                "encoding": by.encoding or self.encoding,
            }
        )


def from_flags(
    pairs: Iterable[str],
    verdicts: Iterable[str],
    scale: str | None,
    sheet: str | None,
    encoding: str | None = None,
) -> Mapping:
    columns: dict[str, tuple[str, ...]] = {}
    for pair in pairs:
        field, equals, column = (part.strip() for part in pair.partition("="))
        if not equals or field not in FIELDS:
            raise RedraftError(
                f"--map {pair}: write FIELD=COLUMN, where FIELD is one of {', '.join(FIELDS)}."
            )
        if field in columns and field != "source":
            raise RedraftError(f"--map gives {field} twice. Only source may have several columns.")
        columns[field] = (*columns.get(field, ()), column) if column else ()
    words = {}
    for pair in verdicts:
        word, _, meaning = pair.rpartition("=")
        if not word.strip() or meaning not in get_args(Verdict):
            raise RedraftError(f"--verdict {pair}: write WORD=pass, WORD=fail or WORD=unknown.")
        words[word] = cast(Verdict, meaning)
    return Mapping(
        columns=columns,
        verdicts=words,
        scale=parse_scale(scale) if scale else None,
        sheet=sheet,
        encoding=encoding and parse_encoding(encoding),
    )


def parse_scale(text: str) -> tuple[float, float]:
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
