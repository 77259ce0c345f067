"""The few source statements that together say most of what a claim says."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain, groupby, islice

import regex

from redraft.checks.reading import in_english
from redraft.local.facts import Fact, facts
from redraft.text.words import terms

_PREMISE_WORDS = 95
_NUMBER = regex.compile(r"\d+(?:[.,]\d+)*")
_JOINED = regex.compile(r"(?<=\p{L}{2})-(?=\p{L}{2,3}\b)")
_ROOT = 6
_ALREADY_SAID = 0.2
_WORTH = 0.07
_SHORT = 10
_MOST_HOLDERS = 200
"""A word in more statements tells little, and looking at them all would make long sources slow."""


def keys(text: str) -> list[str]:
    """Words cut to a root, so that "recommend" finds "recommendation", and numbers."""
    numbers = (number.replace(",", "").removesuffix(".0") for number in _NUMBER.findall(text))
    return [*(term[:_ROOT] for term in terms(_JOINED.sub("", text))), *(n for n in numbers if n != "00")]


def _fact_keys(fact: Fact) -> frozenset[str]:
    # "Take out" in a field's name is "takeout" in a draft.
    glued = "" if fact.kind == "prose" else "".join(fact.label.split()[-2:])
    return frozenset(keys(f"{fact.text} {glued}"))


class Index:
    def __init__(self, sources: Sequence[str]) -> None:
        self.facts = facts(sources)
        self._lengths = [len(fact.text.split()) for fact in self.facts]
        self._keys = [_fact_keys(fact) for fact in self.facts]
        self._holders: dict[str, list[int]] = {}
        for position, own in enumerate(self._keys):
            for key in own:
                self._holders.setdefault(key, []).append(position)
        by_source = groupby(range(len(self.facts)), key=lambda at: self.facts[at].passage.source)
        self._places = {source: list(own) for source, own in by_source}
        self._sizes = {source: sum(self._lengths[at] for at in own) for source, own in self._places.items()}

    def __contains__(self, key: str) -> bool:
        return key in self._holders

    def closest(self, claim: str, cited: Collection[int] = ()) -> list[int]:
        """Positions in `facts`, best first. A claim that cites sources is held to those."""
        sources = sorted(self._places.keys() & set(cited)) or list(self._places)
        holders = {key: self._holding(key, set(sources)) for key in keys(claim) if key in self._holders}
        chosen = self._covering(holders)
        every = chain.from_iterable(self._places[source] for source in sources)
        # Matching words misses a paraphrase, so sources that fit are read whole.
        if sum(self._sizes[source] for source in sources) <= _PREMISE_WORDS:
            return list(dict.fromkeys([*chosen, *every]))
        return chosen or list(islice(every, 2))

    def _holding(self, key: str, sources: set[int]) -> list[int]:
        holders = (at for at in self._holders[key] if self.facts[at].passage.source in sources)
        return list(islice(holders, _MOST_HOLDERS))

    def _covering(self, holders: Mapping[str, list[int]]) -> list[int]:
        """Each is chosen for what the ones before it left unsaid."""
        weights = {key: self._rarity(key) for key in holders}
        enough = 1000 * _WORTH * sum(weights.values())
        unsaid, chosen, room = set(weights), list[int](), _PREMISE_WORDS
        while True:
            gains: Counter[int] = Counter()
            for key, weight in weights.items():
                fitting = (at for at in holders[key] if self._lengths[at] <= room and at not in chosen)
                gains.update(dict.fromkeys(fitting, round(1000 * weight)))
            # A short statement, such as a record's field, is worth its room for any one new word.
            new = {at for key in unsaid for at in holders[key] if self._lengths[at] <= _SHORT}
            worth = [at for at in gains if len(chosen) < 2 or at in new or gains[at] >= enough]
            # A record's other fields do not say whose they are.
            if not (worth := worth or [at for at in gains if self.facts[at].kind == "name"]):
                return chosen
            best = max(worth, key=lambda at: (gains[at] / (20 + self._lengths[at]) ** 0.25, -at))
            said = self._keys[best] & weights.keys()
            chosen.append(best)
            unsaid -= said
            room -= self._lengths[best]
            weights |= {key: weights[key] * _ALREADY_SAID for key in said}

    @cached_property
    def is_english(self) -> bool:
        """Judged on what the model would read: a record's keys and its `false` are no language."""
        return all(in_english(" ".join(self.facts[at].text for at in own)) for own in self._places.values())

    def premise(self, chosen: Sequence[int]) -> str:
        """In the sources' own order, with a field's name before the text that is quoted from it."""
        parts, label = [], ""
        for fact in (self.facts[at] for at in sorted(chosen)):
            if fact.kind == "prose" and fact.label and fact.label != label:
                parts.append(f"{fact.label.capitalize()}:")
            parts.append(fact.text)
            label = fact.label
        return " ".join(parts)

    def _rarity(self, key: str) -> float:
        return math.log(1 + len(self.facts) / len(self._holders[key]))


index_of = lru_cache(maxsize=16)(Index)
