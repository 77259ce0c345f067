"""A figure together with the words that say what it is about."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from redraft.checks.extract import extract_figures
from redraft.checks.fields import fields
from redraft.checks.figure import Figure
from redraft.text.sentences import sentence_spans
from redraft.text.words import Span, terms

_CLAUSE_BREAK = re.compile(r"[;,]\s|\s(?:and|but|while|whereas)\s")
# A record or a table can be one endless sentence.
_REACH = 300


class Mention(NamedTuple):
    figure: Figure
    text: str
    """The whole draft or source."""
    source: int
    """Counting from 1; 0 for a draft or a prompt."""
    sentence: Span
    clause: Span
    """The part of the sentence that is about this figure rather than its neighbours."""

    @property
    def written(self) -> str:
        return self.text[self.figure.start : self.figure.end]

    @property
    def is_field(self) -> bool:
        """It is the whole value of a record's key."""
        return self.text.endswith(('":', '": '), 0, self.figure.start)

    def near(self, span: Span) -> Span:
        return max(span[0], self.figure.start - _REACH), min(span[1], self.figure.end + _REACH)

    def words(self, span: Span) -> frozenset[str]:
        """The terms of its sentence or clause, without the figure's own."""
        start, end = self.near(span)
        return _terms_in(f"{self.text[start : self.figure.start]} {self.text[self.figure.end : end]}")


# A figure's clause is compared with each of its rivals'.
@lru_cache(maxsize=4096)
def _terms_in(text: str) -> frozenset[str]:
    return frozenset(terms(text))


# Every check of figures asks about the same draft, and every round about the same sources.
@lru_cache(maxsize=64)
def mentions(text: str, source: int = 0) -> Sequence[Mention]:
    figures = extract_figures(text)
    sentences = (_field_spans(text) if source and fields(text) else sentence_spans(text)) if figures else []
    starts = [start for start, _ in sentences]
    found = []
    for position, group in groupby(figures, key=lambda figure: bisect_right(starts, figure.start) - 1):
        together = list(group)
        sentence = sentences[position][0], max(sentences[position][1], together[-1].end)
        for figure, clause in zip(together, _clauses(text, sentence, together), strict=True):
            found.append(Mention(figure, text, source, sentence, clause))
    return tuple(found)


def _field_spans(text: str) -> list[Span]:
    """In a record, a figure is about its own key, and not about the fields beside it."""
    inside = ((field.start, sentence_spans(text[field.start : field.end])) for field in fields(text))
    return [(0, 0), *((at + start, at + end) for at, spans in inside for start, end in spans)]


def _clauses(text: str, sentence: Span, figures: list[Figure]) -> Iterator[Span]:
    cuts = [sentence[0]]
    for first, second in pairwise(figures):
        if breaks := list(_CLAUSE_BREAK.finditer(text, first.end, second.start)):
            cuts.append(breaks[-1].start())
    cuts.append(sentence[1])
    for figure in figures:
        position = bisect_right(cuts, figure.start)
        yield cuts[position - 1], cuts[position]
