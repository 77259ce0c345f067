"""Indexes the sources' sentences by their words, and finds those closest to a claim."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache
from heapq import nlargest
from itertools import chain, islice, pairwise
from typing import NamedTuple

from redraft.evidence.claims import Claim
from redraft.evidence.parsing import ParsedText, Sentence, parse_text
from redraft.evidence.words import Word, is_claim_word, plain_words, stem
from redraft.records import Passage, Task

_FEWEST_WORDS_OF_A_LANGUAGE = 6
_CAPITALS = re.compile(r"\b(?:[A-Z]\.?){2,8}")
_MOST_POSTINGS = 60
"""The most sentences looked at for one word. A commoner word tells little, and would slow long sources."""
_MOST_CANDIDATES = 40
_COVERED_WEIGHT = 0.2
_FEWEST_COPIED_STEMS = 3
_BYTES_AROUND_COPY = 100


class SourceSentence(NamedTuple):
    """A sentence of a source."""

    position: int
    source: int
    """Its source's number, counting from 1."""
    sentence: Sentence
    words: list[str]
    stems: list[str]
    content: frozenset[str]
    """The stems of its content words, with those of its table's headers."""
    keys: frozenset[str]
    """Its search keys: `content` and its numbers."""

    @property
    def size(self) -> int:
        """Its length in bytes, which follows a model's tokens in any script."""
        return len(self.sentence.text.encode(errors="replace")) + 1 + sum(map(len, self.sentence.columns))


class SourceIndex:
    """An inverted index of the sources' sentences."""

    def __init__(self, texts: tuple[str, ...]) -> None:
        self.texts: list[ParsedText] = [parse_text(text) for text in texts]
        sentences = ((at, each) for at, parsed in enumerate(self.texts, 1) for each in parsed.sentences)
        self.lines = [_make_line(position, *each) for position, each in enumerate(sentences)]
        self._postings: dict[str, list[int]] = defaultdict(list)
        self._by_source: dict[int, list[SourceSentence]] = defaultdict(list)
        for line in self.lines:
            self._by_source[line.source].append(line)
            for key in line.keys:
                self._postings[key].append(line.position)
        self._size = sum(line.size for line in self.lines)
        self.stems = set(chain.from_iterable(line.stems for line in self.lines))
        self.pairs = set(pairwise(chain.from_iterable(line.stems for line in self.lines)))
        # "Wi-Fi" and "WiFi", or "car park" and "carpark", are one word.
        self._joined = {a + b for line in self.lines for a, b in pairwise(line.words)}
        self.openings = {each[:length] for each in self.stems for length in (4, 5)}

    def has(self, word: Word) -> bool:
        """Return whether any source has the word, in any form."""
        return word.stem in self.stems or word.plain in self._joined

    def weight(self, key: str) -> float:
        """Return how much a word tells about where in the sources to look: the rarer, the more."""
        return math.log(1 + len(self.lines) / len(self._postings[key])) if key in self._postings else 0

    def closest(
        self, keys: Collection[str], count: int = 3, sources: Collection[int] = ()
    ) -> list[SourceSentence]:
        """Return the lines that share most with the keys, from `sources` alone if any are given."""
        votes: dict[int, int] = defaultdict(int)
        for key in sorted(each for each in keys if each in self._postings):
            weight, positions = round(100 * self.weight(key)), iter(self._postings[key])
            if sources:
                positions = (at for at in positions if self.lines[at].source in sources)
            for position in islice(positions, _MOST_POSTINGS):
                votes[position] += weight
        return [self.lines[position] for position in nlargest(count, votes, key=votes.__getitem__)]

    def cover(self, keys: frozenset[str], size: int, sources: Collection[int] = ()) -> list[SourceSentence]:
        """Return the lines, best first, that together hold most of the keys within `size` bytes."""
        shared = {line.position: line.keys & keys for line in self.closest(keys, _MOST_CANDIDATES, sources)}
        weights = {key: round(1000 * self.weight(key)) for key in keys}
        cost = {position: (120 + self.lines[position].size) ** 0.25 for position in shared}
        chosen: list[SourceSentence] = []
        while shared and size > 0:
            best = max(shared, key=lambda at: sum(map(weights.__getitem__, shared[at])) / cost[at])
            covered, line = shared.pop(best), self.lines[best]
            if chosen and line.size > size:
                break
            chosen.append(line)
            size -= line.size
            # Favour the keys that this line does not cover.
            weights |= {key: round(weights[key] * _COVERED_WEIGHT) for key in covered}
        return chosen

    def excerpt(self, claim: Claim, size: int, cited: Collection[int] = ()) -> list[SourceSentence]:
        """Return the lines that best cover the claim, and then their neighbours, up to `size` bytes.

        Matching words misses a paraphrase and what "it" stands for, which the neighbours often have. A claim
        that cites sources is compared with those alone.
        """
        sources = sorted(self._by_source.keys() & set(cited))
        first = self._by_source[sources[0]] if sources else self.lines
        chosen = self.cover(claim.keys, size * 4 // 5, sources) or first[:1]
        # Where one sentence has every word, others on the same subject would only seem to contradict it.
        if chosen and len(claim.stems) >= _FEWEST_COPIED_STEMS and claim.stems <= chosen[0].keys:
            chosen, size = chosen[:1], min(size, chosen[0].size + _BYTES_AROUND_COPY)
        taken, room = {line.position for line in chosen}, size - sum(line.size for line in chosen)
        is_short = self._size <= size
        for line in chosen:  # The list grows in the loop, so neighbours bring their own.
            for other in self._neighbours(line) if is_short or line.sentence.kind != "field" else ():
                if other.position not in taken and other.size <= room:
                    chosen.append(other)
                    taken.add(other.position)
                    room -= other.size
        return chosen

    def passage(self, line: SourceSentence) -> Passage:
        """Return where the line is in its source, as that was written."""
        start, end = self.texts[line.source - 1].place_of(line.sentence)
        return Passage(source=line.source, start=start, end=end)

    def quote(self, line: SourceSentence) -> str:
        """Return the line as its source has it."""
        passage = self.passage(line)
        return self.texts[line.source - 1].original[passage.start : passage.end]

    def _neighbours(self, line: SourceSentence) -> Iterator[SourceSentence]:
        beside = (
            self.lines[at] for at in (line.position - 1, line.position + 1) if 0 <= at < len(self.lines)
        )
        return (other for other in beside if other.source == line.source)

    @cached_property
    def languages(self) -> dict[str, float]:
        """The share of the sources' words that each language has, by their sentences if they have any.

        A heading or a list of names has too few words for its language to be told.
        """
        lines = [line for line in self.lines if len(line.words) >= _FEWEST_WORDS_OF_A_LANGUAGE] or self.lines
        total, shares = sum(len(line.words) for line in lines) or 1, defaultdict[str, float](float)
        for line in lines:
            shares[line.sentence.language] += len(line.words) / total
        return dict(shares)

    @cached_property
    def abbreviations(self) -> set[str]:
        """The words that the sources write in capitals."""
        found = (each for parsed in self.texts for each in _CAPITALS.findall(parsed.text))
        return {each.replace(".", "").lower() for each in found}

    @cached_property
    def initials(self) -> set[str]:
        """The initials of every two to five words in a row, with and without function words."""
        rows = ["".join(word[0] for word in line.words) for line in self.lines]
        rows += ["".join(word[0] for word in line.words if is_claim_word(word)) for line in self.lines]
        return {row[at : at + size] for row in rows for at in range(len(row)) for size in (2, 3, 4, 5)}


def has_source(task: Task) -> bool:
    """Return whether the task has any source that is not blank."""
    return any(source.text and not source.text.isspace() for source in task.sources)


def index_sources(task: Task) -> SourceIndex:
    """Return the index of a task's sources."""
    return _build_index(tuple(source.text for source in task.sources))


@lru_cache(maxsize=8)
def index_prompt(prompt: str | None) -> SourceIndex:
    """Return an index of a task's prompt. What it says, a draft may repeat."""
    return SourceIndex((prompt or "",))


_build_index = lru_cache(maxsize=8)(SourceIndex)


def _make_line(position: int, source: int, sentence: Sentence) -> SourceSentence:
    words = plain_words(sentence.text)
    said = words + plain_words(" ".join(sentence.columns)) if sentence.columns else words
    content = frozenset(stem(word) for word in said if is_claim_word(word, sentence.language))
    keys = content.union(word for word in words if word.isdigit())
    if sentence.kind == "field":  # The "TakeOut" of a key is "takeout" in prose.
        label = plain_words(sentence.text[: sentence.body - sentence.start])
        keys |= {stem("".join(label[-2:]))} if label else set()
    return SourceSentence(position, source, sentence, words, list(map(stem, words)), content, keys)
