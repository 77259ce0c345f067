"""Finds a term swapped for another of its set: Thursday for Tuesday, Q4 for Q3, "a year" for "a month"."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from redraft.checks.figures.parsing.dates import MONTHS, WEEKDAYS
from redraft.checks.figures.parsing.numerals import ORDINALS
from redraft.checks.flaw import Flaw
from redraft.evidence.claims import Claim
from redraft.evidence.source_index import SourceIndex
from redraft.evidence.words import STOP_WORDS, plain_words, stem

_NTH = "|".join(list(ORDINALS)[:10])
_RELATED_LINES = 8


class _TermSet(NamedTuple):
    """A small set of terms that are easily swapped, such as the weekdays."""

    claimed: re.Pattern[str]
    """The pattern for a term in a draft. The group `it` is the part that a correction replaces."""
    given: re.Pattern[str]
    """The pattern for a term in a source, however it is written."""
    key: Callable[[str], object]
    """A function that gives the same key for every spelling of a term."""
    wording: Callable[[str], str | None] = str
    """A function that words the source's term for the draft, or gives None if it cannot."""


def _abbreviation_pattern(names: list[str]) -> str:
    return "|".join(rf"{name[:3]}(?:{name[3:]}|{name[3:4]}|{name[3:5]})?" for name in names)


def _month_key(written: str) -> object:
    return MONTHS[(int(written) - 1) % 12][:3].lower() if written.isdigit() else written[:3].lower()


def _ordinal_key(written: str) -> object:
    if digits := re.search(r"\d+", written):
        return int(digits[0])
    # Matched by pattern, as it was found: ignoring case also accepts a dotless i, which `lower` leaves.
    return next(place for word, place in ORDINALS.items() if re.match(word, written, re.IGNORECASE))


def _keep_if_matching(pattern: str) -> Callable[[str], str | None]:
    return lambda written: written if re.fullmatch(pattern, written) else None


def _build_sets() -> Iterator[_TermSet]:
    days, months = "|".join(WEEKDAYS), "|".join(MONTHS)
    yield _TermSet(
        re.compile(rf"\b(?P<it>{days})s?\b"),
        re.compile(rf"\b(?P<it>(?i:{days})|{_abbreviation_pattern(WEEKDAYS)})s?\b"),
        lambda written: written[:3].lower(),
        _keep_if_matching(days),
    )
    # With a day or a year it is a date, and left to the figures check. Without "in", it may be a name.
    yield _TermSet(
        re.compile(rf"\b(?:[Ii]n|until|since|[Ll]ast|[Nn]ext|from) (?P<it>{months})\b(?!,? (?:\d|the ))"),
        re.compile(
            rf"(?P<it>\b(?:{_abbreviation_pattern(MONTHS)})\b|(?<=\d[-/.])\d\d?(?=[-/.]\d)|\b\d\d?(?=/\d\d?/))"
        ),
        _month_key,
        _keep_if_matching(months),
    )
    quarter = re.compile(r"\b(?P<it>Q[1-4]|(?i:first|second|third|fourth|[1-4](?:st|nd|rd|th))[- ]quarter)\b")
    yield _TermSet(quarter, quarter, _ordinal_key)
    yield _TermSet(
        re.compile(rf"\b(?:finished|came|ranked|the|its|his|her) (?P<it>{_NTH})\b(?![- ](?:quarter|of))"),
        re.compile(rf"(?<![\w-])(?P<it>{_NTH}|\d\d?(?:st|nd|rd|th))\b", re.IGNORECASE),
        _ordinal_key,
        _keep_if_matching(r"[a-z\d]+"),
    )
    yield _TermSet(
        re.compile(r"\b(?P<it>(?:1\d|20)\d0s)\b"),
        re.compile(r"(?P<it>\b(?:1\d|20)\d\d|(?<=['’ ])\d0(?=s\b))(?!\d)"),
        lambda written: written.removesuffix("s")[-2],
        lambda written: f"{written[:3]}0s" if len(written) == 4 else None,
    )
    period = r"(?: (?:an?|per|each|every) |/)(?P<it>hour|day|week|month|year)\b"
    yield _TermSet(re.compile(rf"\d(?: [a-z]{{1,20}}){{0,2}}?{period}"), re.compile(period), str)


_SETS = tuple(_build_sets())


def find_swapped_terms(claim: Claim, index: SourceIndex) -> Iterator[Flaw]:
    """Yield a term where the source says all the rest of the claim, with another of the set in its place."""
    for kind in _SETS:
        for match in kind.claimed.finditer(claim.text):
            if flaw := _judge_term(claim, match, kind, index):
                yield flaw


def _judge_term(claim: Claim, match: re.Match[str], kind: _TermSet, index: SourceIndex) -> Flaw | None:
    said = match["it"]
    rest = claim.stems - set(map(stem, plain_words(said)))
    given = {
        kind.key(each["it"]): (line, each)
        for line in reversed(index.closest(rest, _RELATED_LINES))
        if rest <= line.content
        for each in kind.given.finditer(line.sentence.text)
    }
    if len(given) != 1 or kind.key(said) in given:
        return None
    ((line, right),) = given.values()
    if _preceding_stem(match) != _preceding_stem(right):
        return None
    span = claim.sentence.start + match.start("it"), claim.sentence.start + match.end("it")
    problem = f"The draft says “{said}” where the source says “{right['it']}”."
    wording = kind.wording(right["it"])
    fix = f"Say “{wording}”." if wording else "Say what the source says."
    # One that the sources give elsewhere may have been put together rightly from two sentences.
    sure = kind.key(said) not in _find_source_terms(index, kind)
    return Flaw("term", "contradicted" if sure else "doubt", span, problem, fix, line, wording)


def _preceding_stem(match: re.Match[str]) -> str | None:
    """Return the stem of the last content word or number before the term."""
    before = plain_words(match.string[max(0, match.start("it") - 60) : match.start("it")])
    return next((stem(word) for word in reversed(before) if word not in STOP_WORDS), None)


@lru_cache(maxsize=32)
def _find_source_terms(index: SourceIndex, kind: _TermSet) -> set[object]:
    return {kind.key(each["it"]) for parsed in index.texts for each in kind.given.finditer(parsed.text)}
