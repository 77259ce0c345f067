"""Finds each figure of a text together with the words that say what it is about."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import groupby, pairwise

from redraft.checks.figures.compare import family_of
from redraft.checks.figures.figure import Figure
from redraft.checks.figures.parsing.extract import extract_figures
from redraft.checks.figures.parsing.units import UNITS
from redraft.evidence.markup import CELL_BREAK
from redraft.evidence.parsing import ParsedText, Sentence
from redraft.evidence.words import plain_words, topic_stems
from redraft.text.words import Span

_CLAUSE_BREAK = re.compile(r"[;,]\s|\s(?:and|but|while|whereas|und|aber|et|mais|y|pero|\|)\s|[，、；]")
_RANGE = re.compile(r"\s?[-–—〜～~至到]\s?|-? (?:to|until|through|bis|à|al?) |-to-|から|")
_BETWEEN = re.compile(r"\b(?:between|zwischen|entre) $", re.IGNORECASE)
_LISTED = re.compile(r",? (?:and|or|und|et|y) |, |[、和と]")
_RESPECTIVELY = re.compile(r"respectively|respectivement|respectivamente|bzw|jeweils|分别|それぞれ")
_NAMES_A_ROW = re.compile(r"[^\W\d]{2}|^\s*[^\W\d]|^\s*(?:19|20)\d\d\s*$")
_MOST_CELLS = 30
_LABEL_UNIT = re.compile(r"(?<=\w)(?: \(| in | )([^\s():]{1,12})\)?:? ?$")
_NEXT_FIGURE = re.compile(r"(?<=[a-z,]) [$£€]?\d")
_REACH = 200


@dataclass(frozen=True, eq=False)
class Mention:
    """A figure in its sentence, with the words that say what it is about."""

    figure: Figure
    text: str
    """The plain text of the whole draft or source."""
    sentence: Sentence
    clause: Span
    """The part of the sentence that is about this figure rather than its neighbours."""
    other_end: Figure | None = None
    """The other end of its range, if it is in one."""
    is_listed: bool = False
    """Whether it stands in a list of figures, where it is not known which words are its own."""

    @property
    def written(self) -> str:
        return self.text[self.figure.start : self.figure.end]

    @property
    def language(self) -> str:
        return self.sentence.language

    @cached_property
    def topic(self) -> frozenset[str]:
        """The stems and numbers of its clause. A cell's are also its row's and column's names."""
        return (
            self._keys_around(self.clause)
            | self.label
            | (self.subject if self.sentence.columns else frozenset())
        )

    @cached_property
    def context(self) -> frozenset[str]:
        """The stems and numbers of its sentence, and of the line that leads into that."""
        return (
            self._keys_around(self.sentence[:2])
            | self.label
            | _extract_keys(self.sentence.lead, self.language)
        )

    @property
    def label_text(self) -> str:
        """Its column's header, or its key in a record."""
        sentence = self.sentence
        if sentence.columns:
            return "".join(sentence.columns[self._column : self._column + 1])
        is_value = sentence.kind == "field" and self.figure.start >= sentence.body
        return self.text[sentence.start : sentence.body] if is_value else ""

    @cached_property
    def label(self) -> frozenset[str]:
        """The stems of its label, without any unit."""
        text, unit = self.label_text, _LABEL_UNIT.search(self.label_text)
        return _extract_keys(
            text[: unit.start()] if unit and unit[1].lower() in UNITS else text, self.language
        )

    @cached_property
    def subject(self) -> frozenset[str]:
        """The stems of its record's name, or of the first cell in its row that is no amount."""
        cells = f" {self.sentence.text}".split(CELL_BREAK, _MOST_CELLS) if self.sentence.columns else []
        column = next((at for at, cell in enumerate(cells) if _NAMES_A_ROW.search(cell)), 0)
        if cells and column != self._column:
            return _extract_keys(cells[column], self.language) or frozenset(plain_words(cells[column]))
        return _extract_keys(self.sentence.lead, self.language) if self.label else frozenset()

    @cached_property
    def beside(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The two nearest stems before it, and the two after it."""
        if self.clause[1] <= self.figure.start:  # With "respectively", its own words stand further off.
            return tuple(topic_stems(self.text[slice(*self.clause)], self.language)[-2:]), ()
        start, end = (
            max(self.sentence.start, self.figure.start - 60),
            min(self.sentence.end, self.figure.end + 60),
        )
        before = topic_stems(self.text[start : self.figure.hedge_start or self.figure.start], self.language)
        # The words after the next figure are that one's.
        after = _NEXT_FIGURE.split(self.text[self.figure.end : end], 1)[0]
        return tuple(before[-2:]), tuple(topic_stems(after, self.language)[:2])

    @property
    def _column(self) -> int:
        # A row whose first cell is empty has lost the space before its first break.
        return f" {self.text[self.sentence.start : self.figure.start]}".count(CELL_BREAK)

    def _keys_around(self, span: Span) -> frozenset[str]:
        figure = self.figure
        start, end = max(span[0], figure.start - _REACH), min(span[1], figure.end + _REACH)
        before = self.text[start : min(end, figure.hedge_start or figure.start)]
        return _extract_keys(f"{before} {self.text[max(start, figure.end) : end]}", self.language)


@lru_cache(maxsize=64)
def find_mentions(parsed: ParsedText) -> Sequence[Mention]:
    """Return every figure of a draft or a source, in order."""
    found: list[Mention] = []
    for language, run in groupby(parsed.sentences, key=lambda sentence: sentence.language):
        sentences = list(run)
        offset, starts = sentences[0].start, [each.start for each in sentences]
        figures = [
            _shift(each, offset)
            for each in extract_figures(parsed.text[offset : sentences[-1].end], language)
        ]
        for at, group in groupby(figures, key=lambda figure: bisect_right(starts, figure.start) - 1):
            # What lies between two sentences is a list's number.
            if together := [each for each in group if each.start < sentences[at].end]:
                found += _make_mentions(parsed.text, sentences[at], together)
    return found


@lru_cache(maxsize=4096)
def _extract_keys(text: str, language: str) -> frozenset[str]:
    return frozenset([*topic_stems(text, language), *filter(str.isdigit, plain_words(text))])


def _shift(figure: Figure, by: int) -> Figure:
    if not by:
        return figure
    return figure._replace(
        start=figure.start + by,
        end=figure.end + by,
        number=figure.number and (figure.number[0] + by, figure.number[1] + by),
        hedge_start=None if figure.hedge_start is None else figure.hedge_start + by,
    )


def _make_mentions(text: str, sentence: Sentence, figures: list[Figure]) -> Iterator[Mention]:
    """Yield the mentions of one sentence's figures, each with its clause and any range or list."""
    cuts, other_ends, listed = [sentence.start], dict[Figure, Figure](), list[Figure]()
    for first, second in pairwise(figures):
        is_alike, gap = family_of(first) == family_of(second), (first.end, max(first.end, second.start))
        is_listed = is_alike and first.scale == second.scale and _LISTED.fullmatch(text, *gap)
        if is_alike and (
            _RANGE.fullmatch(text, *gap)
            or (
                _LISTED.fullmatch(text, *gap) and _BETWEEN.search(text, max(0, first.start - 10), first.start)
            )
        ):
            other_ends |= {first: second, second: first}
        elif is_listed:
            listed += [second] if first in listed[-1:] else [first, second]
        elif breaks := list(_CLAUSE_BREAK.finditer(text, *gap)):
            cuts.append(breaks[-1].start())
    cuts.append(sentence.end)
    own = _find_respective_clauses(text, sentence, listed)
    for figure in figures:
        at = bisect_right(cuts, figure.start)
        clause = _find_cell(text, sentence, figure) if sentence.kind == "row" else (cuts[at - 1], cuts[at])
        is_unplaced = figure in listed and figure not in own
        mention = Mention(
            figure, text, sentence, own.get(figure, clause), other_ends.get(figure), is_unplaced
        )
        # The unit of a bare number may be in its label, as in "weight_kg" and "Range (km)".
        if figure.kind == "amount" and not figure.unit and (unit := _LABEL_UNIT.search(mention.label_text)):
            mention = replace(mention, figure=figure._replace(unit=UNITS.get(unit[1].lower())))
        yield mention


def _find_cell(text: str, row: Sentence, figure: Figure) -> Span:
    end = text.find(CELL_BREAK, figure.end, row.end)
    return max(row.start, text.rfind(CELL_BREAK, row.start, figure.start)), row.end if end < 0 else end


def _find_respective_clauses(text: str, sentence: Sentence, listed: list[Figure]) -> dict[Figure, Span]:
    """Return each figure's own words in "A and B rose 1% and 2%, respectively"."""
    if not listed or not _RESPECTIVELY.search(sentence.text):
        return {}
    joints = [each.span() for each in _LISTED.finditer(text, sentence.start, listed[0].start)]
    edges = [sentence.start, *(edge for joint in joints for edge in joint), listed[0].start]
    items = list(zip(edges[::2], edges[1::2], strict=True))
    is_one_list = all(_LISTED.fullmatch(text, a.end, b.start) for a, b in pairwise(listed))
    return dict(zip(listed, items, strict=True)) if is_one_list and len(items) == len(listed) else {}
