"""Finds a quote in a draft, and a finding's evidence in the sources."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from redraft.records import Finding, Passage, Source
from redraft.text.words import Span, token_spans

_PLAIN = str.maketrans("‘’‚‛“”„«»‐‑‒–—−", '\'\'\'\'"""""------')
_WRAPPING = "\"'‘’“”„«»「」`"
_ELLIPSIS = regex.compile(r"\[(?:\.{3}|…)\]|\.(?: ?\.){2,}|…")
_LONGEST_OMISSION = 600


class _Folded(NamedTuple):
    """A text as its tokens in plain form, each between two spaces, so that only whole tokens can match."""

    text: str
    offsets: list[int]
    spans: list[Span]
    edges: frozenset[int]


def locate(quote: str, text: str, near: int | None = None) -> Span | None:
    """Where the quote is, allowing for how a model retypes text, but never for other words or figures."""
    if not quote.strip():
        return None
    for search in (_exact, _retyped, _abridged, _inside_words):
        if spans := search(quote, text):
            return min(spans, key=lambda span: abs(span[0] - (near or 0)))
    return None


def anchored(finding: Finding, draft: str, sources: Sequence[Source]) -> Finding:
    """The finding with its span right for this draft. A quote that is not there leaves no span."""
    start, end = _span(finding, draft) or (None, None)
    return finding.model_copy(update={"start": start, "end": end, "passage": _passage(finding, sources)})


def _span(finding: Finding, draft: str) -> Span | None:
    given = finding.span
    if given and not given[0] <= given[1] <= len(draft):
        given = None
    if not finding.quote or (given and draft[given[0] : given[1]] == finding.quote):
        return given
    return locate(finding.quote, draft, finding.start)


def _passage(finding: Finding, sources: Sequence[Source]) -> Passage | None:
    given = finding.passage
    if given and given.source <= len(sources) and given.end <= len(sources[given.source - 1].text):
        return given
    for number, source in enumerate(sources, 1):
        if span := locate(finding.evidence or "", source.text):
            return Passage(source=number, start=span[0], end=span[1])
    return None


def _occurrences(needle: str, text: str) -> Iterator[int]:
    at = text.find(needle)
    while at >= 0:
        yield at
        # A long needle that overlaps itself would otherwise be compared again at every character.
        at = text.find(needle, at + 1 + len(needle) // 50)


def _exact(quote: str, text: str) -> list[Span]:
    quote = quote.strip()
    spans = [(at, at + len(quote)) for at in _occurrences(quote, text)]
    return [span for span in spans if _folded(text).edges.issuperset(span)]


def _retyped(quote: str, text: str) -> list[Span]:
    bare = quote.strip().strip(_WRAPPING)
    # Models often close a quoted fragment with a full stop of their own.
    for variant in (quote, bare, bare.rstrip(".,;:。").strip(_WRAPPING)):
        if spans := _token_matches(variant, text):
            return spans
    return []


def _token_matches(quote: str, text: str) -> list[Span]:
    needle, folded = _fold(quote), _folded(text)
    if not needle.spans:
        return []
    firsts = (bisect_left(folded.offsets, at) for at in _occurrences(needle.text, folded.text))
    return [(folded.spans[first][0], folded.spans[first + len(needle.spans) - 1][1]) for first in firsts]


def _abridged(quote: str, text: str) -> list[Span]:
    parts = [part for part in _ELLIPSIS.split(quote.strip().strip(_WRAPPING)) if part.strip()]
    if not parts or not _ELLIPSIS.search(quote):
        return []
    spans = _retyped(parts[0], text)
    for part in parts[1:]:
        spans = _extended(spans, _retyped(part, text)) if spans else []
    return spans


def _extended(spans: list[Span], following: list[Span]) -> list[Span]:
    """Each span carried on to the next of the following ones. Of those that end together, the shortest."""
    starts = {}
    for start, end in spans:
        position = bisect_left(following, (end, end))
        if position < len(following) and following[position][0] - end <= _LONGEST_OMISSION:
            starts[following[position][1]] = start
    return [(start, end) for end, start in starts.items()]


def _inside_words(quote: str, text: str) -> list[Span]:
    """A phrase cut off in mid-word is still that phrase. But "30" is not in "300", nor "art" in "start"."""
    quote = quote.strip()
    if len(quote.split()) < 3 or not quote[-1].isalpha():
        return []
    spans = [(at, at + len(quote)) for at in _occurrences(quote, text)]
    folded = _folded(text)
    return [
        (start, folded.spans[bisect_left(folded.spans, (end, end)) - 1][1])
        for start, end in spans
        if start in folded.edges
    ]


def _fold(text: str) -> _Folded:
    spans = token_spans(text)
    tokens = [_plain(text[start:end]) for start, end in spans]
    offsets, at = [], 0
    for token in tokens:
        offsets.append(at)
        at += len(token) + 1
    edges = {edge for span in spans for edge in span}
    return _Folded(f" {' '.join(tokens)} ", offsets, spans, frozenset(edges))


# A draft's findings are anchored one after another, against the same draft and sources.
_folded = lru_cache(maxsize=8)(_fold)


def _plain(token: str) -> str:
    if token.isascii():
        return token.lower()
    # Not NFKC, which would make 10² and 102 the same figure.
    return unicodedata.normalize("NFC", token.strip()).casefold().translate(_PLAIN)
