"""Finds citation markers: [1], [1, 2], [1-3], [^1], [Source 2] and [source-id]."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from redraft.records import Task
from redraft.text.words import Span

# Code is matched only so that it is passed over: `rows[0]` cites nothing.
_BRACKETS = re.compile(r"```.{0,20000}?```|`[^`\n]{1,200}`|\[(?P<inside>[^\[\]\n]{1,200})\](?!\()", re.DOTALL)
_NUMBERED = re.compile(
    r"\^?(?:(?:source|passage|doc|document|ref)s?[ :]{0,2})?(\d{1,3})(?: ?[-–] ?(\d{1,3}))?", re.IGNORECASE
)
_ID = re.compile(r"\^?[A-Za-z](?=[^\d_-]*[\d_-])[\w.:/-]*")


class Marker(NamedTuple):
    start: int
    end: int
    names: tuple[str, ...]
    """The numbers, ranges or ids between its commas."""


def marker_spans(text: str, ids: Collection[str] = ()) -> list[Span]:
    """Return where the markers are. An id that is a plain word, like [minutes], must be in `ids`."""
    return [(marker.start, marker.end) for marker in read_markers(text, ids)]


def read_markers(text: str, ids: Collection[str] = ()) -> Iterator[Marker]:
    """Yield the text's markers, with the names in each. `ids` are the sources' ids."""
    known = {name.casefold() for name in ids}
    for match in _BRACKETS.finditer(text):
        if not (inside := match["inside"]):
            continue
        parts = [inside] if inside.casefold() in known else re.split(r"[,;]", inside)
        names = tuple(part.strip() for part in parts)
        if all(
            name.casefold() in known or parse_source_numbers(name) or _ID.fullmatch(name) for name in names
        ):
            yield Marker(*match.span(), names)


def parse_source_numbers(name: str) -> range | None:
    """Return the source numbers that a name such as "2" or "1-3" stands for."""
    match = _NUMBERED.fullmatch(name)
    if match is None:
        return None
    first, last = sorted((int(match[1]), int(match[2] or match[1])))
    return range(first, last + 1)


def find_citations(task: Task, text: str) -> list[tuple[Span, int]]:
    """Return each citation's place and its source's number, whether it is cited by number or by id."""
    ids = {source.id.casefold(): [at] for at, source in enumerate(task.sources, 1) if source.id}
    return [
        ((marker.start, marker.end), number)
        for marker in read_markers(text, ids)
        for name in marker.names
        for number in ids.get(name.casefold()) or parse_source_numbers(name) or ()
    ]
