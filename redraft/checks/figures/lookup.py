"""Looks figures up in the sources, at a cost that does not grow with how many there are."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from redraft.checks.figures.compare import agree_exactly, figures_agree
from redraft.checks.figures.figure import Figure
from redraft.checks.figures.mentions import Mention, find_mentions
from redraft.evidence.source_index import SourceIndex, SourceSentence

_MOST_CANDIDATES = 24
_MOST_LINES = 12
_FEW_LINES = 4


class Fact(NamedTuple):
    """A figure of the sources."""

    mention: Mention
    line: SourceSentence

    @property
    def figure(self) -> Figure:
        return self.mention.figure


class FactIndex:
    """The sources' figures, indexed by value and by line."""

    def __init__(self, index: SourceIndex) -> None:
        self.index = index
        lines = {(line.source, line.sentence.start): line for line in index.lines}
        self._by_key: dict[object, list[Fact]] = defaultdict(list)
        self._by_line: dict[int, list[Fact]] = defaultdict(list)
        for source, parsed in enumerate(index.texts, 1):
            for mention in find_mentions(parsed):
                fact = Fact(mention, lines[source, mention.sentence.start])
                self._by_line[fact.line.position].append(fact)
                for key in _index_keys(fact.figure):
                    self._by_key[key].append(fact)
                    self._by_key[source, key].append(fact)
        self._sizes = sorted(key for key in self._by_key if isinstance(key, float))

    def supporting(self, claim: Mention, sources: Collection[int] = (), any_year: bool = False) -> list[Fact]:
        """Return facts that support the claim, from `sources` alone if any are given.

        The number looked at is capped, so a common figure has more than are returned.
        """
        year = claim.figure.days[0].year if claim.figure.kind == "date" else None
        # One sentence may give a date's day, and another its year.
        if year and not any_year and not self.has_year(year, sources):
            return []
        found = (fact for key in self._search_keys(claim.figure) for fact in self._get_facts(key, sources))
        unique = {id(fact): fact for fact in found}.values()
        return sorted(
            (fact for fact in unique if _supports(fact.mention, claim)), key=lambda fact: fact.line.position
        )

    def has_year(self, year: int, sources: Collection[int] = ()) -> bool:
        return any(self._get_facts(("year", year), sources))

    def related(self, claim: Mention) -> list[Fact]:
        """Return the figures of the lines that share most words with the claim, the closest first."""
        lines = self.index.closest(claim.context, 4 * _MOST_LINES)
        # Among a few figures, one that shares no word may still be what another was worked out from.
        if len(self._by_line) <= _FEW_LINES:
            lines += [self.index.lines[at] for at in self._by_line if self.index.lines[at] not in lines]
        figures = [on_line for line in lines if (on_line := self._by_line.get(line.position))]
        return [
            fact
            for on_line in figures[:_MOST_LINES]
            for fact in on_line[:_MOST_CANDIDATES]
            if fact.figure.number or not fact.figure.incidental
        ]

    def _get_facts(self, key: object, sources: Collection[int]) -> Iterator[Fact]:
        keys: list[object] = [(source, key) for source in sources]
        for each in keys or [key]:
            yield from self._by_key.get(each, ())[:_MOST_CANDIDATES]

    def _search_keys(self, figure: Figure) -> Iterator[object]:
        if figure.kind == "date":
            yield from (("date", *day) for day in figure.days)
            yield from (("date", None, day.month, day.day) for day in figure.days)
            return
        for key in _index_keys(figure):
            yield key
            if isinstance(key, float):
                middle = bisect_left(self._sizes, key)
                yield from self._sizes[max(0, middle - 6) : middle + 6]


@lru_cache(maxsize=16)
def find_facts(index: SourceIndex) -> FactIndex:
    """Return the figures of the indexed sources."""
    return FactIndex(index)


def _supports(fact: Mention, claim: Mention) -> bool:
    # A label may give the scale, as "$ millions" does, or a unit that was not recognised.
    if (fact.label_text or claim.label_text) and fact.figure.kind == claim.figure.kind == "amount":
        bare, other = (fact, claim) if fact.label_text else (claim, fact)
        if bare.written[-1].isdigit() and math.isclose(
            bare.figure.values[0], other.figure.values[0] / other.figure.scale
        ):
            return bare.written[0].isdigit() or bare.figure.unit == other.figure.unit
    if not figures_agree(claim.figure, fact.figure):
        return False
    if agree_exactly(claim.figure, fact.figure):
        return True
    # Some number in a long source is near any round one, so a near miss must be about the same thing.
    if fact.figure.incidental and not fact.figure.unit:
        return False
    is_translated = claim.language != fact.language
    return (
        bool(claim.figure.unit and fact.figure.unit)
        or is_translated
        or not claim.context.isdisjoint(fact.context)
    )


def _index_keys(figure: Figure) -> set[object]:
    """Return every key that an agreeing figure might be indexed under.

    Plain floats are magnitudes, and a search also tries those near them.
    """
    keys: set[object] = set()
    for year, month, day in figure.days:
        if year:
            keys.add(("year", year))
        if month:
            keys |= {("date", y, month, d) for y in (year, None) for d in (day, None)} | {float(day or 0)}
    for value in figure.values:
        keys.add(float(abs(value)) if figure.kind == "amount" else (figure.kind, value))
        if abs(figure.scale) > 1:
            keys.add(round(value / figure.scale, 9))
        if figure.kind == "time":
            keys.add(float(value // 60 % 12 or 12))
        elif figure.unit:
            keys.add(float(abs(value * figure.unit.factor + figure.unit.offset)))
            keys.add(value / 100 if figure.unit.family == "share" else float(abs(value)))
    return keys
