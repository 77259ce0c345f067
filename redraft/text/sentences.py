"""Splits text into paragraphs and sentences. No span includes the whitespace around it."""

import regex

from redraft.text.words import Span

_LINE = regex.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
LIST_MARKER = regex.compile(r"(?:[-*+•–]|\#{1,6}|\(?(?:\d{1,3}|[a-z])[.)])[ \t]+")
_CLOSERS = r"""["'”’»)\]」』）*_]*+"""
_CITATIONS = r"(?:[ ]?\[\d[\d,; –-]{0,30}\])*+"
_END = regex.compile(
    # Scraped text often loses the space between sentences.
    r"(?<=\s\p{Ll}{3,20})[.!?](?=\p{Lu}\p{Ll}+\s)|"
    rf"(?P<stop>[.!?…؟।]++){_CLOSERS}{_CITATIONS}(*SKIP)(?=\s)|[。！？]++{_CLOSERS}{_CITATIONS}"
)
_NEXT = regex.compile(r"\s*+(.?)", regex.DOTALL)
_LAST_WORD = regex.compile(r"(?r)[\p{L}.]*")

_UNFINISHED = regex.compile(r"(?r) (?:and|or|of|the|an?|to|by|with|from|than|between)")
# German writes "the first" as "1.".
_ORDINAL = regex.compile(
    r"(?<=(?:^|\s)(?:[Aa]m|[Aa]b|[Bb]is|[Dd]e[mnrs]|[Ii]m|[Vv]om|[Zz]u[mr]|[Ss]eit|und)\s\d\d?)\."
    r"|(?<=\b\d\d?)\.\s(?:Januar|Februar|März|Mai|Juni|Juli|Oktober|Dezember|Jahrhundert"
    r"|(?:April|August|September|November)(?! \d\d?\b))\b"
)

_TITLES = """
    mr mrs ms dr prof st mt sen rep gov gen col lt sgt capt rev hon cllr messrs vs v cf e.g i.e
    mio mrd bzw inkl zzgl sra mme
"""
_BEFORE_NUMBERS = """
    no nos fig figs vol p pp ch sec art approx ca c est ste apt ext tel rs nr rd env aprox
    jan feb mar apr jun jul aug sep sept oct nov dec
"""
_OPENERS = "The A An It He She They We I You This That These Those There But However In If"
_NEVER_LAST = frozenset(_TITLES.split())
_NUMBERED = frozenset(_BEFORE_NUMBERS.split())
_COMPANY = frozenset({"inc", "ltd", "co", "corp", "jr", "sr", "bros", "dept"})
_OPENER = regex.compile(r"\s*+\L<words>\s", words=_OPENERS.split())


def paragraph_spans(text: str) -> list[Span]:
    """Return the span of each paragraph.

    A line is a paragraph, list items included, unless it carries on a wrapped sentence.
    """
    spans: list[Span] = []
    for line in _LINE.finditer(text, concurrent=False):
        start, end = trim_span(text, *line.span())
        if start == end:
            continue
        if spans and _is_wrapped(text, spans[-1][1], start):
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def sentence_spans(text: str) -> list[Span]:
    """Return the span of each sentence.

    A list item's marker belongs to its first sentence, and a citation to the sentence before it.
    """
    return [span for start, end in paragraph_spans(text) for span in split_paragraph(text, start, end)]


def trim_span(text: str, start: int, end: int) -> Span:
    """Return the span without the whitespace at its ends."""
    piece = text[start:end].lstrip()
    return end - len(piece), end - len(piece) + len(piece.rstrip())


def _is_wrapped(text: str, previous_end: int, start: int) -> bool:
    """Return whether the line at `start` continues the sentence of the line before it."""
    return (
        text[previous_end:start].strip(" \t") in ("\n", "\r\n")
        and text[previous_end - 1] not in ".!?:"
        and (
            text[start].islower()
            or bool(_UNFINISHED.match(text, max(0, previous_end - 9), previous_end, concurrent=False))
        )
        and not LIST_MARKER.match(text, start, concurrent=False)
    )


def split_paragraph(text: str, start: int, end: int) -> list[Span]:
    """Return the sentences of one paragraph."""
    marker = LIST_MARKER.match(text, start, end, concurrent=False)
    spans = []
    for stop in _END.finditer(text, marker.end() if marker else start, end, concurrent=False):
        if _ends_sentence(text, stop):
            spans.append(trim_span(text, start, stop.end()))
            start = stop.end()
    if start < end:
        spans.append(trim_span(text, start, end))
    return spans


def _ends_sentence(text: str, stop: regex.Match[str]) -> bool:
    if stop["stop"] is None:
        return True
    following = match[1] if (match := _NEXT.match(text, stop.end(), concurrent=False)) else ""
    if stop[0] != ".":
        return not following.islower()
    if _ORDINAL.match(text, stop.start(), concurrent=False):
        return False
    last = _LAST_WORD.match(text, max(0, stop.start() - 12), stop.start(), concurrent=False)
    word = last[0] if last else ""
    lowered = word.lower()
    if lowered in _NEVER_LAST or (lowered in _NUMBERED and following.isdigit()):
        return False
    if "." in word and len(word.rpartition(".")[2]) == 1 and lowered not in ("a.m", "p.m"):
        return bool(_OPENER.match(text, stop.end(), concurrent=False))
    if lowered in _COMPANY or (len(word) == 1 and word.isupper()):
        return bool(_OPENER.match(text, stop.end(), concurrent=False))
    # After a short word, a small letter suggests an abbreviation; after a long one, casual typing.
    return not (following.islower() and len(word) <= 4)
