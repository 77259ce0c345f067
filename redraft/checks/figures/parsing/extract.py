"""Extracts a text's figures, with how each is hedged, what it counts, and whether it claims anything."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile

from redraft.checks.figures.figure import Figure, Hedge
from redraft.checks.figures.locales import LANGUAGES, rewrite_in_english
from redraft.checks.figures.parsing import spelled_dates
from redraft.checks.figures.parsing.amounts import find_amounts
from redraft.checks.figures.parsing.dates import find_dates, find_times
from redraft.evidence.citation_markers import marker_spans
from redraft.evidence.position_map import RewrittenText
from redraft.evidence.words import plain_words, topic_stems
from redraft.text.words import FUNCTION_WORDS, Span

_NOT_PROSE = re.compile(r"(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]{1,64}@[\w.-]+|\d\ufe0f?\u20e3")
_PHONE = re.compile(r"(?<![\w.])(?:\(\d{3}\) ?\d{3}[-. ]|\d{3}[-.]\d{3}[-.]|0\d{2,4} \d{3,4} )\d{3,4}(?!\d)")
_HEDGES: dict[Hedge, str] = {
    "about": "about|around|roughly|approximately|approx\\.|some|circa|close to|an estimated|~",
    "nearly": "nearly|almost|just under",
    "over": "(?:just )?over|more than|at least|above|upwards of|in excess of|exceed(?:s|ed|ing)?",
    "under": "under|less than|fewer than|up to|at most|below|no more than",
}
_HEDGE = re.compile(
    r"(?<!\w)(?:" + "|".join(f"(?P<{name}>{words})" for name, words in _HEDGES.items()) + r") {0,2}$",
    re.IGNORECASE,
)
_FOLLOWING = re.compile(r"\+?(?:[ -][^\W\d_]{1,30}){1,3}")
_LIST_NUMBER = re.compile(r"(?:^|\n|[.:!?;] )[ \t*#>(]*$")
_LABEL = re.compile(
    r"(?:\b(?:step|passage|source|section|chapter|figure|fig\.|table|option|part|item|point|question|method|tip"
    r"|paragraph|review|reviewer|version|no\.)s? (?:\d\d?(?:,|,? and|,? or| ?[-&]) ?){0,4}|#"
    r"|\b(?:sources|citations|references): (?:\d\d?, ?){0,6})$",
    re.IGNORECASE,
)
_JOINED_BEFORE = re.compile(r"(?:[A-Za-z_]|[A-Z][A-Za-z]*-|\d[./])$")
_JOINED_AFTER = re.compile(r"[A-Za-z_]|\.\d|/7\b|-(?!Day|Year|Step)[A-Z][a-z]")
_NAME_BEFORE = re.compile(r"(?:[\w,] [A-Z]\w*|\b[a-z]*[A-Z]\w*[A-Z]\w*|\b[a-z]+[A-Z]\w*) $")
_SENTENCE_OPENING_NAME = re.compile(r"\b([A-Z][a-z]+) $")
_TOP_OF_SCALE = re.compile(r"(?:\bout of (?:a possible )?|[\d ]/ ?|scale of (?:\w+ to )?)$")
_ABOUT_ITSELF = re.compile(r"\b(?:summar\w+|here(?: is|['’]s))\b[^.\n]*$", re.IGNORECASE)
_WORD_COUNT = re.compile(r"[ -]words?\b")
_OWN_PARTS = """
    reasons ways things steps points options tips factors examples methods questions ideas passages sources
    sentences paragraphs words takeaways aspects issues themes approaches categories types kinds reviews
"""
_DISCOURSE = frozenset(topic_stems(_OWN_PARTS))


def extract_figures(text: str, language: str = "en") -> list[Figure]:
    """Return the figures in order, incidental ones included. Links and citation markers hold none."""
    if language == "en" or language not in LANGUAGES:
        return _read_figures(text, language)
    english = rewrite_in_english(_blank_links(text), language)
    return [_map_to_original(figure, english) for figure in _read_figures(english.text, language)]


def _map_to_original(figure: Figure, english: RewrittenText) -> Figure:
    start, end = english.origin(figure[:2])
    hedge_start = None if figure.hedge_start is None else english.origin((figure.hedge_start, figure.end))[0]
    number = figure.number and english.origin(figure.number)
    return figure._replace(start=start, end=end, number=number, hedge_start=hedge_start)


def _blank_links(text: str) -> str:
    return _blank_spans(text, [*marker_spans(text), *(match.span() for match in _NOT_PROSE.finditer(text))])


def _read_figures(text: str, language: str) -> list[Figure]:
    rest = _blank_links(text)
    found: list[Figure] = []
    readers: tuple[Callable[[str], Iterable[Figure]], ...] = (
        _find_phones,
        spelled_dates.find_spelled_dates,
        find_dates,
        spelled_dates.find_spelled_times,
        find_times,
        find_amounts,
    )
    for read in readers:
        figures = list(read(rest))
        found += figures
        rest = _blank_spans(rest, [figure[:2] for figure in figures])
    return [_add_context(text, figure, language) for figure in sorted(found, key=lambda figure: figure.start)]


def _blank_spans(text: str, spans: list[Span]) -> str:
    pieces, at = [], 0
    for start, end in sorted(spans):
        pieces += [text[at:start], "\0" * max(0, end - max(start, at))]
        at = max(at, end)
    return "".join(pieces) + text[at:]


def _find_phones(text: str) -> Iterator[Figure]:
    for match in _PHONE.finditer(text):
        yield Figure(*match.span(), "phone", (float(re.sub(r"\D", "", match[0])),))


def _add_context(text: str, figure: Figure, language: str) -> Figure:
    """Return an amount with its hedge, its nouns, and whether it is incidental or part of a name."""
    if figure.kind != "amount":
        return figure
    before = text[max(0, figure.start - 32) : figure.start]
    if hedge := _HEDGE.search(before):
        name = next(name for name in _HEDGES if hedge[name])
        figure = figure._replace(hedge=name, hedge_start=figure.start - len(hedge[0]))
    elif text.startswith(("+", "-plus"), figure.end):
        figure = figure._replace(hedge="over")
    figure = figure._replace(nouns=_read_nouns(text, figure.end, language))
    # German gives every noun a capital, so there a capital marks no name.
    is_incidental = figure.incidental or _is_incidental(text, figure, before)
    in_name = not is_incidental and language != "de" and _is_in_name(text, figure, before)
    return figure._replace(incidental=is_incidental or in_name, in_name=in_name)


def _read_nouns(text: str, at: int, language: str) -> tuple[str, ...]:
    match = _FOLLOWING.match(text, at)
    words = plain_words(match[0]) if match else []
    stems = (topic_stems(word, language) for word in words[: 1 if language in ("zh", "ja") else 3])
    return tuple(each[0] for each in takewhile(bool, stems))


def _is_incidental(text: str, figure: Figure, before: str) -> bool:
    """Return whether the number is no quantity: a label, a list's number, part of a code, and so on."""
    is_plain = figure.number is not None and figure.start == figure.number[0]
    if is_plain and not figure.spelled and _JOINED_BEFORE.search(before):
        return True
    if figure.unit is not None:
        return False
    if _JOINED_AFTER.match(text, figure.end) or _LABEL.search(before):
        return True
    if _is_own_length(text, figure):
        return True
    if figure.values[0] in (5, 10, 100) and _TOP_OF_SCALE.search(before):
        return True
    if (
        figure.values[0] < 100
        and text.startswith((". ", ")", ": ", ".*"), figure.end)
        and _LIST_NUMBER.search(before)
    ):
        return True
    return figure.values[0] <= 12 and not _DISCOURSE.isdisjoint(figure.nouns)


def _is_own_length(text: str, figure: Figure) -> bool:
    """Return whether it is the draft's own word count: "Here is a summary in 80 words", or "(80 words)"."""
    if not (unit := _WORD_COUNT.match(text, figure.end)):
        return False
    is_aside = text[: figure.start].endswith("(") and text.startswith(")", unit.end())
    return is_aside or bool(_ABOUT_ITSELF.search(text, max(0, figure.start - 120), figure.start))


def _is_in_name(text: str, figure: Figure, before: str) -> bool:
    """Return whether it numbers a name: "a Boeing 737", "Apollo 11 landed", not "sold Acme 300 chairs"."""
    if figure.unit or figure.days or figure.spelled:
        return False
    if figure.hedge or "," in text[figure.start : figure.end] or figure.step > 1:
        return False
    following = _FOLLOWING.match(text, figure.end)
    words = following[0].split()[: len(figure.nouns)] if following else []
    if any(word.endswith("s") or word in ("people", "staff", "children", "men", "women") for word in words):
        return False
    if _NAME_BEFORE.search(before):
        return True
    opening = _SENTENCE_OPENING_NAME.search(before)
    return bool(
        opening and opening[1].lower() not in FUNCTION_WORDS and not opening[1].endswith(("ed", "ly"))
    )
