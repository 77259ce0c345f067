"""The figures of a task's sources, indexed so that looking one up costs the same however many there are."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice

from redraft.checks.compare import agrees, exactly, family
from redraft.checks.figure import Figure
from redraft.checks.mentions import Mention, mentions
from redraft.records import Passage, Task

_MOST_CANDIDATES = 24
_MOST_RELATED = 4


class Evidence:
    def __init__(self, facts: Sequence[Mention]) -> None:
        self._facts = facts
        self._words: dict[int, frozenset[str]] = {}
        self._by_key: dict[object, list[int]] = defaultdict(list)
        for position, fact in enumerate(facts):
            for key in _keys(fact.figure):
                self._by_key[key].append(position)
        self._sizes = sorted(key for key in self._by_key if isinstance(key, float))

    def supporting(self, claim: Mention) -> list[Mention]:
        """The facts that bear the claim out. There may be more than are returned; see `is_common`."""
        return [] if self._lacks_year(claim) else list(self._agreeing(claim))

    def supports(self, claim: Mention) -> bool:
        """As `supporting`, but it stops at the first."""
        return not self._lacks_year(claim) and any(self._agreeing(claim))

    def _lacks_year(self, claim: Mention) -> bool:
        return bool((year := _year_of(claim)) and not self.has_year(year))

    @staticmethod
    def together_support(parts: Sequence["Evidence"], claim: Mention) -> bool:
        """One part may give a date's day, and another its year."""
        if (year := _year_of(claim)) and not any(part.has_year(year) for part in parts):
            return False
        return any(any(part._agreeing(claim)) for part in parts)

    def _agreeing(self, claim: Mention) -> Iterator[Mention]:
        positions = {
            at for key in self._lookups(claim.figure) for at in self._by_key.get(key, ())[:_MOST_CANDIDATES]
        }
        return (self._facts[at] for at in sorted(positions) if self._bears_out(at, claim))

    def has_year(self, year: int) -> bool:
        return ("year", year) in self._by_key

    def is_common(self, claim: Mention) -> bool:
        """Whether the figure occurs too often in the sources to say what it belongs to."""
        return any(len(self._by_key.get(key, ())) > _MOST_CANDIDATES for key in _keys(claim.figure))

    def rivals(self, claim: Mention) -> list[Mention]:
        """Other figures of the claim's kind in sentences that share words with it, closest first."""
        votes: Counter[int] = Counter()
        for word in sorted(claim.words(claim.clause) or claim.words(claim.sentence)):
            for kind in _rival_families(claim.figure):
                votes.update(self._by_word.get((kind, word), ())[:_MOST_CANDIDATES])
        closest = (self._facts[at] for at, _ in votes.most_common(_MOST_CANDIDATES))
        return list(islice((fact for fact in closest if not agrees(claim.figure, fact.figure)), 8))

    def related(self, claim: Mention) -> list[Mention]:
        """Amounts that share words with the claim, and those beside them, in the sources' order."""
        votes: Counter[int] = Counter()
        for word in sorted(claim.words(claim.sentence)):
            for kind in self._families:
                votes.update(self._by_word.get((kind, word), ())[:_MOST_CANDIDATES])
        closest = [at for at, _ in votes.most_common(_MOST_RELATED)]
        beside = {near for at in closest for near in (at - 1, at, at + 1) if self._share_a_sentence(at, near)}
        return [self._facts[at] for at in sorted(beside) if self._facts[at].figure.kind == "amount"]

    def _share_a_sentence(self, at: int, other: int) -> bool:
        if not 0 <= other < len(self._facts):
            return False
        one, two = self._facts[at], self._facts[other]
        return (one.source, one.sentence) == (two.source, two.sentence)

    @cached_property
    def _families(self) -> list[str]:
        return sorted({kind for kind, _ in self._by_word})

    def _bears_out(self, position: int, claim: Mention) -> bool:
        fact = self._facts[position]
        if not agrees(claim.figure, fact.figure):
            return False
        if exactly(claim.figure, fact.figure):
            return True
        # Some number in a long source is near any round one, so a near miss must be about the same thing.
        if fact.figure.incidental:
            return False
        if claim.figure.unit and fact.figure.unit:
            return True
        return not claim.words(claim.sentence).isdisjoint(self._sentence_words(position))

    def _lookups(self, figure: Figure) -> Iterator[object]:
        if figure.kind == "date":
            yield from (("date", *day) for day in figure.days)
            yield from (("date", None, day.month, day.day) for day in figure.days)
            return
        for key in _keys(figure):
            yield key
            if isinstance(key, float):
                middle = bisect_left(self._sizes, key)
                yield from self._sizes[max(0, middle - 6) : middle + 6]

    def _sentence_words(self, position: int) -> frozenset[str]:
        if position not in self._words:
            self._words[position] = self._facts[position].words(self._facts[position].sentence)
        return self._words[position]

    @cached_property
    def _by_word(self) -> dict[tuple[str, str], list[int]]:
        index = defaultdict(list)
        for position, fact in enumerate(self._facts):
            if not fact.figure.incidental:
                for word in fact.words(fact.clause):
                    index[family(fact.figure), word].append(position)
        return index


_latest = [(Task(), Evidence(()))]


def evidence_for(task: Task) -> Evidence:
    """It is asked for each figure, and even the cache's key takes a pass over the sources."""
    if (latest := _latest[0])[0] is not task:
        latest = _latest[0] = task, evidence_in(tuple(enumerate((each.text for each in task.sources), 1)))
    return latest[1]


# Every round of a run, and both checks, ask about the same sources.
@lru_cache(maxsize=32)
def evidence_in(sources: tuple[tuple[int, str], ...]) -> Evidence:
    """Takes each source's number and text."""
    return Evidence([fact for number, text in sources for fact in mentions(text, number)])


def passage_of(fact: Mention) -> Passage:
    start, end = fact.near(fact.sentence)
    return Passage(source=fact.source, start=start, end=end)


def _year_of(claim: Mention) -> int | None:
    return claim.figure.days[0].year if claim.figure.kind == "date" else None


def _rival_families(figure: Figure) -> tuple[str, ...]:
    return ("year", "count") if figure.kind == "amount" and figure.days else (family(figure),)


def _keys(figure: Figure) -> set[object]:
    """Everything that an agreeing figure might be filed under. Plain floats are sizes, and may be near."""
    keys: set[object] = set()
    for year, month, day in figure.days:
        if year:
            keys.add(("year", year))
        if month:
            keys |= {("date", y, month, d) for y in (year, None) for d in (day, None)} | {float(day or 0)}
    for value in figure.values:
        keys.add(float(abs(value)) if figure.kind == "amount" else (figure.kind, value))
        if figure.kind == "time":
            keys.add(float(value // 60 % 12 or 12))
        elif figure.unit:
            keys.add(float(abs(value * figure.unit.factor + figure.unit.offset)))
            keys.add(value / 100 if figure.unit.family == "share" else float(abs(value)))
    return keys
