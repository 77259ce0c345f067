"""The few source statements that together say most of what a claim says."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache

import regex

from redraft.local.facts import Fact, facts
from redraft.text.words import terms

_PREMISE_WORDS = 95
_NUMBER = regex.compile(r"\d+(?:[.,]\d+)*")
_JOINED = regex.compile(r"(?<=\p{L}{2})-(?=\p{L}{2,3}\b)")
_ROOT = 6
_ALREADY_SAID = 0.2
_WORTH = 0.07
_SHORT = 10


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

    def __contains__(self, key: str) -> bool:
        return key in self._holders

    def closest(self, claim: str, cited: Collection[int] = ()) -> list[int]:
        """Positions in `facts`, best first. Each is chosen for what the ones before it left unsaid."""
        weights = {key: self._rarity(key) for key in keys(claim) if key in self._holders}
        total = sum(weights.values())
        allowed = (
            {at for at, fact in enumerate(self.facts) if fact.passage.source in cited} if cited else None
        )
        left = {at for key in weights for at in self._holders[key] if not allowed or at in allowed}
        unsaid, chosen, words = set(weights), list[int](), _PREMISE_WORDS
        while True:
            gains: Counter[int] = Counter()
            for key, weight in weights.items():
                for at in self._holders[key]:
                    if at in left and self._lengths[at] <= words:
                        gains[at] += round(1000 * weight)
            # A short statement, such as a record's field, is worth its room for any one new word.
            new = {at for key in unsaid for at in self._holders[key] if self._lengths[at] <= _SHORT}
            worth = [at for at in gains if len(chosen) < 2 or at in new or gains[at] >= 1000 * _WORTH * total]
            # A record's other fields do not say whose they are.
            if not (worth := worth or [at for at in gains if self.facts[at].kind == "name"]):
                break
            best = max(worth, key=lambda at: (gains[at] / (20 + self._lengths[at]) ** 0.25, -at))
            said = self._keys[best] & weights.keys()
            chosen.append(best)
            left.remove(best)
            unsaid -= said
            words -= self._lengths[best]
            weights |= {key: weights[key] * _ALREADY_SAID for key in said}
        return chosen or sorted(allowed or range(len(self.facts)))[:2]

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
