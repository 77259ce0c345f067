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


class _Normalised(NamedTuple):
    """A text as normalised tokens, each between two spaces, so that only whole tokens can match."""

    text: str
    offsets: list[int]
    spans: list[Span]
    edges: frozenset[int]


def locate(quote: str, text: str, near: int | None = None) -> Span | None:
    """Return the quote's span in the text, the one closest to `near`, or None.

    It allows for how a model retypes text, but never for other words or figures.
    """
    if not quote.strip():
        return None
    for search in (_match_exact, _match_retyped, _match_abridged, _match_truncated):
        if spans := search(quote, text):
            return min(spans, key=lambda span: abs(span[0] - (near or 0)))
    return None


def anchor_finding(finding: Finding, draft: str, sources: Sequence[Source]) -> Finding:
    """Return the finding with its span in this draft and its passage in the sources.

    A quote that is not in the draft leaves no span.
    """
    start, end = _find_span(finding, draft) or (None, None)
    return finding.model_copy(update={"start": start, "end": end, "passage": _find_passage(finding, sources)})


def _find_span(finding: Finding, draft: str) -> Span | None:
    given = finding.span
    if given and not given[0] <= given[1] <= len(draft):
        given = None
    if not finding.quote or (given and draft[given[0] : given[1]] == finding.quote):
        return given
    return locate(finding.quote, draft, finding.start)


def _find_passage(finding: Finding, sources: Sequence[Source]) -> Passage | None:
    given = finding.passage
    if given and given.source <= len(sources) and given.end <= len(sources[given.source - 1].text):
        return given
    for number, source in enumerate(sources, 1):
        if span := locate(finding.evidence or "", source.text):
            return Passage(source=number, start=span[0], end=span[1])
    return None


def _find_occurrences(needle: str, text: str) -> Iterator[int]:
    at = text.find(needle)
    while at >= 0:
        yield at
        # A long needle that overlaps itself would otherwise be compared again at every character.
        at = text.find(needle, at + 1 + len(needle) // 50)


def _match_exact(quote: str, text: str) -> list[Span]:
    quote = quote.strip()
    spans = [(at, at + len(quote)) for at in _find_occurrences(quote, text)]
    return [span for span in spans if _normalise_cached(text).edges.issuperset(span)]


def _match_retyped(quote: str, text: str) -> list[Span]:
    """Return the matches that differ only in case, spacing, quotation marks, dashes or end punctuation."""
    bare = quote.strip().strip(_WRAPPING)
    # Models often close a quoted fragment with a full stop of their own.
    for variant in (quote, bare, bare.rstrip(".,;:。").strip(_WRAPPING)):
        if spans := _match_tokens(variant, text):
            return spans
    return []


def _match_tokens(quote: str, text: str) -> list[Span]:
    needle, haystack = _normalise(quote), _normalise_cached(text)
    if not needle.spans:
        return []
    firsts = (bisect_left(haystack.offsets, at) for at in _find_occurrences(needle.text, haystack.text))
    return [(haystack.spans[first][0], haystack.spans[first + len(needle.spans) - 1][1]) for first in firsts]


def _match_abridged(quote: str, text: str) -> list[Span]:
    """Return the matches of a quote in which an ellipsis stands for omitted words."""
    parts = [part for part in _ELLIPSIS.split(quote.strip().strip(_WRAPPING)) if part.strip()]
    if not parts or not _ELLIPSIS.search(quote):
        return []
    spans = _match_retyped(parts[0], text)
    for part in parts[1:]:
        spans = _extend_spans(spans, _match_retyped(part, text)) if spans else []
    return spans


def _extend_spans(spans: list[Span], following: list[Span]) -> list[Span]:
    """Extend each span through the next of `following`. Of those that end together, keep the shortest."""
    starts = {}
    for start, end in spans:
        position = bisect_left(following, (end, end))
        if position < len(following) and following[position][0] - end <= _LONGEST_OMISSION:
            starts[following[position][1]] = start
    return [(start, end) for end, start in starts.items()]


def _match_truncated(quote: str, text: str) -> list[Span]:
    """Return the matches of a phrase that is cut off in mid-word.

    Only phrases match this way: "30" is not in "300", nor "art" in "start".
    """
    quote = quote.strip()
    if len(quote.split()) < 3 or not quote[-1].isalpha():
        return []
    spans = [(at, at + len(quote)) for at in _find_occurrences(quote, text)]
    normalised = _normalise_cached(text)
    return [
        (start, normalised.spans[bisect_left(normalised.spans, (end, end)) - 1][1])
        for start, end in spans
        if start in normalised.edges
    ]


def _normalise(text: str) -> _Normalised:
    spans = token_spans(text)
    tokens = [_normalise_token(text[start:end]) for start, end in spans]
    offsets, at = [], 0
    for token in tokens:
        offsets.append(at)
        at += len(token) + 1
    edges = {edge for span in spans for edge in span}
    return _Normalised(f" {' '.join(tokens)} ", offsets, spans, frozenset(edges))


# A draft's findings are anchored one after another, against the same draft and sources.
_normalise_cached = lru_cache(maxsize=8)(_normalise)


def _normalise_token(token: str) -> str:
    if token.isascii():
        return token.lower()
    # Not NFKC, which would make 10² and 102 the same figure.
    return unicodedata.normalize("NFC", token.strip()).casefold().translate(_PLAIN)
