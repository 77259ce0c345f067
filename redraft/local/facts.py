"""Sources as short statements. An entailment model has read prose, so a JSON record is put into words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

import regex

from redraft.checks.fields import Field, fields
from redraft.local.claims import clock, cut, readable
from redraft.records import Passage
from redraft.text.sentences import sentence_spans
from redraft.text.words import Span

_MAX_WORDS = 55
_PROSE_WORDS = 12
_CHARACTER = regex.compile(r"(?i)\\ud[89ab]..\\ud[c-f]..|\\u....|\\.|.", regex.DOTALL)
_HUMP = regex.compile(r"(?<=\p{Ll}{3})(?=\p{Lu})|[_\s]+")
_HOURS = regex.compile(r"([01]?\d|2[0-4]):([0-5]?\d) ?[-–] ?([01]?\d|2[0-4]):([0-5]?\d)")
_WRAPPERS = frozenset({"attributes", "properties", "data", "info", "details", "fields", "features"})

Kind = Literal["prose", "name", "value", "yes", "no", "blank"]


class Fact(NamedTuple):
    text: str
    passage: Passage
    kind: Kind = "prose"
    label: str = ""
    """The record's field that it comes from."""


def facts(sources: Sequence[str]) -> list[Fact]:
    return [fact for number, text in enumerate(sources, 1) for fact in _facts(number, text)]


def _facts(number: int, text: str) -> Iterator[Fact]:
    if not (every := fields(text)):
        for start, end in _pieces(text):
            yield Fact(readable(text[start:end]), Passage(source=number, start=start, end=end))
        return
    # A word that opens the names of several fields, as in "ShopParking" and "ShopWifi", says nothing.
    openers = Counter(name.split(" ")[0] for name in {_words(*leaf.keys[-1:]) for leaf in every})
    prefixes = {word for word, count in openers.items() if count >= 3}
    # Neighbouring fields with one value, such as the same hours on five days, make one sentence.
    for _, run in groupby(every, key=_likeness):
        leaves = list(run)
        first = leaves[0]
        if isinstance(first.value, str) and len(first.value.split()) > _PROSE_WORDS:
            yield from _quoted(number, text, first, first.value)
        else:
            passage = Passage(source=number, start=first.start, end=leaves[-1].end)
            yield _worded(leaves, passage, prefixes)


def _pieces(text: str) -> list[Span]:
    return [piece for span in sentence_spans(text) for piece in cut(text, span, _MAX_WORDS)]


def _likeness(leaf: Field) -> object:
    shared = len(leaf.keys) > 1 and isinstance(leaf.value, str) and _HOURS.fullmatch(leaf.value)
    return (leaf.keys[:-1], leaf.value) if shared else leaf.start


def _quoted(number: int, text: str, leaf: Field, value: str) -> Iterator[Fact]:
    start, end = leaf.value_start + 1, leaf.end - 1
    offsets = [*(each.start() for each in _CHARACTER.finditer(text, start, end)), end]
    for first, last in _pieces(value):
        passage = Passage(source=number, start=offsets[first], end=offsets[last])
        yield Fact(readable(value[first:last]), passage, "prose", _words(*leaf.keys[-1:]))


def _worded(leaves: Sequence[Field], passage: Passage, prefixes: set[str]) -> Fact:
    path, value = leaves[0].keys, leaves[0].value
    own = ", ".join(_words(*leaf.keys[-1:]) for leaf in leaves) or "value"
    if isinstance(value, bool | None) and own.partition(" ")[0] in prefixes:
        own = own.partition(" ")[2] or own
    parent = _words(*(name for name in path[-2:-1] if name.casefold() not in _WRAPPERS))
    parent = "" if set(parent.split()) & set(own.split()) else parent
    thing = f"{own} {parent}".strip()
    said = value.strip().casefold() if isinstance(value, str) else value
    if said is None or said == "":
        return Fact(f"It is unknown whether it has {thing}.", passage, "blank", own)
    if said is True or said in ("yes", "true"):
        return Fact(f"It has {thing}.", passage, "yes", own)
    if said is False or said in ("no", "false", "none"):
        return Fact(f"It does not have {thing}.", passage, "no", own)
    if hours := _HOURS.fullmatch(str(value)):
        opens, closes = clock(hours[1], hours[2]), clock(hours[3], hours[4])
        return Fact(f"It is open {own.title()} from {opens} to {closes}.", passage, "value", parent or own)
    kind: Kind = "name" if len(path) == 1 and own in ("name", "title") else "value"
    verb = "are" if regex.search(r"[^su]s$", thing) else "is"
    return Fact(f"Its {thing} {verb} {value}.", passage, kind, own)


def _words(*keys: str) -> str:
    return " ".join(word.lower() for key in keys for word in _HUMP.split(key) if word)
