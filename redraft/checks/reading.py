"""A draft as statements made of words, and the sources as an index to look those up in."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from heapq import nlargest
from itertools import chain, compress, pairwise
from typing import NamedTuple

import regex

from redraft.checks.english import IDLE_WORDS, NEGATORS, is_english, plain, stem
from redraft.checks.fields import fields, key_words
from redraft.checks.markers import markers
from redraft.records import Passage, Task
from redraft.text.sentences import LIST_MARKER, sentence_spans
from redraft.text.words import UNSPACED, Span

_WORD = regex.compile(
    rf"[A-Za-z]++(?:['’][A-Za-z]{{1,20}})?(?![\p{{L}}\p{{M}}])|[{UNSPACED}]|[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+|\d+",
    regex.V1,
)
_ASCII_WORD = re.compile(r"[A-Za-z]++(?:'[A-Za-z]{1,20}+(?![A-Za-z]))?|[0-9]+")
"""What `_WORD` comes to in ASCII, where the standard engine is three times as quick."""
_FIGURE = re.compile(r"\d[A-Za-z]{1,3}\b")
"""The letters of "8m" and "5kg" are in no dictionary, and in no other language either."""
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))")
_CAPITALS = re.compile(r"\b(?:[A-Z]\.?){2,8}")
_MOST_WORDS = 120
"""A longer sentence is read in pieces, so that no text makes the work on one sentence grow."""
_MOST_HOLDERS = 40


class Word(NamedTuple):
    start: int
    end: int
    written: str
    plain: str
    stem: str
    matters: bool
    """It is neither a number nor a linking word."""


class Statement(NamedTuple):
    start: int
    end: int
    text: str
    words: list[Word]

    @property
    def stems(self) -> set[str]:
        return {word.stem for word in self.words if word.matters}


class Line(NamedTuple):
    """A sentence of a source, or a field of a record."""

    source: int
    span: Span
    words: list[str]
    stems: list[str]
    content: frozenset[str]

    @property
    def passage(self) -> Passage:
        return Passage(source=self.source, start=self.span[0], end=self.span[1])

    @property
    def is_negative(self) -> bool:
        return not NEGATORS.isdisjoint(self.words)


@lru_cache(maxsize=8)
def statements(draft: str) -> list[Statement]:
    """Its sentences, without list numbers and citations. In a draft that is JSON, those of its texts."""
    cited = {at for start, end in markers(draft) for at in range(start, end)}
    texts = [(each.value_start + 1, each.end - 1) for each in fields(draft) if isinstance(each.value, str)]
    shown = _ESCAPE.sub(lambda match: " " * len(match[0]), draft) if texts else draft
    found = []
    for first, last in texts if fields(draft) else [(0, len(draft))]:
        for start, end in ((first + a, first + b) for a, b in sentence_spans(shown[first:last])):
            marker = LIST_MARKER.match(shown, start, end)
            start = marker.end() if marker else start
            words = [_word(each) for each in _WORD.finditer(shown, start, end) if each.start() not in cited]
            for at in range(0, len(words), _MOST_WORDS):
                part = words[at : at + _MOST_WORDS]
                a, b = part[0].start if at else start, end if part[-1] is words[-1] else part[-1].end
                found.append(Statement(a, b, draft[a:b], part))
    return found


def plain_words(text: str) -> list[str]:
    return list(map(plain, _written(text)))


def in_english(text: str) -> bool:
    words = [word for word in _written(_FIGURE.sub(" ", text[:2_000])) if not word.isdigit()]
    return is_english(list(map(plain, [each for each in words if not each[0].isupper()] or words)))


def _written(text: str) -> list[str]:
    return _ASCII_WORD.findall(text) if text.isascii() else _WORD.findall(text)


class Index:
    def __init__(self, texts: tuple[str, ...]) -> None:
        self.texts = texts
        self.lines = [line for number, text in enumerate(texts, 1) for line in _lines(number, text)]
        self.holders: dict[str, list[int]] = defaultdict(list)
        for position, line in enumerate(self.lines):
            for each in line.content:
                self.holders[each].append(position)
        self.stems = set(chain.from_iterable(line.stems for line in self.lines))
        self.pairs = set(chain.from_iterable(pairwise(line.stems) for line in self.lines))
        # "Wi-Fi" and "WiFi", or "car park" and "carpark", are one word.
        self.joined = {a + b for line in self.lines for a, b in pairwise(line.words)}
        self.openings = {each[:length] for each in self.stems for length in (4, 5)}

    def closest(self, stems: set[str], count: int = 3) -> list[Line]:
        """The lines that share most with the stems, rare ones counting for more."""
        votes: dict[int, int] = defaultdict(int)
        for each in sorted(stems & self.holders.keys()):
            weight = round(100 * math.log(1 + len(self.lines) / len(self.holders[each])))
            for position in self.holders[each][:_MOST_HOLDERS]:
                votes[position] += weight
        return [self.lines[position] for position in nlargest(count, votes, key=votes.__getitem__)]

    def has(self, word: Word) -> bool:
        return word.stem in self.stems or word.plain in self.joined

    def quoted(self, passage: Passage) -> str:
        return self.texts[passage.source - 1][passage.start : passage.end]

    @cached_property
    def seams(self) -> set[tuple[str, str]]:
        """The pairs of words on either side of a sentence's end."""
        return {(one.stems[-1], other.stems[0]) for one, other in pairwise(self.lines)}

    @cached_property
    def abbreviations(self) -> set[str]:
        return {each.replace(".", "").lower() for text in self.texts for each in _CAPITALS.findall(text)}

    @cached_property
    def initials(self) -> set[str]:
        """Of every few words in a row, with and without the small ones."""
        rows = ["".join(word[0] for word in line.words) for line in self.lines]
        rows += ["".join(word[0] for word in line.words if _matters(word)) for line in self.lines]
        return {row[at : at + size] for row in rows for at in range(len(row)) for size in (2, 3, 4, 5)}

    @cached_property
    def is_english(self) -> bool:
        return all(in_english(text) or _has_english_keys(text) for text in self.texts)


def _has_english_keys(text: str) -> bool:
    """A record with no prose has few words, and many are codes or units, so half of them must do."""
    if any(isinstance(each.value, str) and len(each.value.split()) > 5 for each in fields(text)):
        return False
    words = {word for each in fields(text) for key in each.keys[-1:] for word in key_words(key)}
    return bool(words) and sum(is_english([word]) for word in words) >= len(words) / 2


def index_for(task: Task) -> Index:
    return _index(tuple(source.text for source in task.sources))


@lru_cache(maxsize=8)
def prompt_index(prompt: str | None) -> Index:
    return Index((prompt or "",))


_index = lru_cache(maxsize=8)(Index)


def _word(match: regex.Match[str]) -> Word:
    return Word._make(match.span() + _forms(match[0]))


@lru_cache(maxsize=20_000)
def _forms(written: str) -> tuple[str, str, str, bool]:
    word = plain(written)
    return written, word, stem(word), _matters(word)


@lru_cache(maxsize=20_000)
def _matters(word: str) -> bool:
    return word not in IDLE_WORDS and not word.isdigit() and (len(word) > 1 or not word.isascii())


def _lines(number: int, text: str) -> Iterator[Line]:
    for span, words in _pieces(text):
        for at in range(0, len(words), _MOST_WORDS):
            part = words[at : at + _MOST_WORDS]
            stems = list(map(stem, part))
            content = frozenset(compress(stems, map(_matters, part)))
            yield Line(number, (span[0], min(span[1], span[0] + 2_000)), part, stems, content)


def _pieces(text: str) -> Iterator[tuple[Span, list[str]]]:
    if not fields(text):
        yield from ((span, plain_words(text[slice(*span)])) for span in sentence_spans(text))
    for field in fields(text):
        keys = [word for key in field.keys[-2:] for word in key_words(key)]
        if not isinstance(field.value, str) or len(field.value) < 100:
            said = ["no"] if field.value is False else plain_words(str(field.value or ""))
            yield (field.start, field.end), keys + said
            continue
        yield (field.start, field.value_start), keys
        raw = text[field.value_start : field.end].replace("\\n", " \n")
        for start, end in sentence_spans(raw):
            span = field.value_start + start, field.value_start + end
            yield (
                span,
                plain_words(_ESCAPE.sub(lambda m: chr(int(m[1], 16)) if m[1] else " ", raw[start:end])),
            )
