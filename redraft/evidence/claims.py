"""Finds the claims in a draft.

Courtesies, short questions and headings, and admissions of not knowing are not claims.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from redraft.evidence.abstention import is_abstention
from redraft.evidence.chatter import is_chatter, is_courtesy
from redraft.evidence.citation_markers import marker_spans
from redraft.evidence.markup import CELL_BREAK
from redraft.evidence.parsing import Sentence, parse_text
from redraft.evidence.words import Word, find_words, stem
from redraft.text.words import Span

_CLAUSE_BREAK = re.compile(r";\s|,\s(?:but|yet|although|though)\s")
_URL = re.compile(r"(?:https?://|www\.)\S+")
_LEAD_IN = re.compile(
    r"\b(?:here(?: is| are|['’]s)|follow(?:s|ing)?|steps)\b|\b(?:is|are|includ\w+|to|by):$", re.I
)
_HERE_IS = re.compile(r"^(?:Based on|According to) [^,]{1,60}, here(?: is| are|['’]s) ")
_HEADLINE_WORDS = 6
_LEAD_IN_WORDS = 9
_QUESTION_WORDS = 20


class Claim(NamedTuple):
    """A sentence or clause of a draft that asserts something."""

    sentence: Sentence
    """The sentence, cut down to one clause if the rest of it admits to not knowing."""
    span: Span
    """Its place in the draft as that was written."""
    words: list[Word]
    stems: frozenset[str]
    """The stems of its content words."""

    @property
    def text(self) -> str:
        return self.sentence.text

    @property
    def keys(self) -> frozenset[str]:
        """The search keys for the sources: its stems, its numbers, and "Wi-Fi" as "wifi"."""
        joined = (
            stem(a.plain + b.plain)
            for a, b in pairwise(self.words)
            if b.start - a.end == 1 and len(a.plain) < 5
        )
        return self.stems.union(joined, (word.plain for word in self.words if word.plain.isdigit()))


@lru_cache(maxsize=8)
def find_claims(draft: str) -> list[Claim]:
    """Return the draft's claims, in order."""
    parsed, claims = parse_text(draft), []
    for sentence in (part for whole in parsed.sentences for part in _drop_abstentions(whole)):
        words = _find_claim_words(sentence)
        stems = frozenset(word.stem for word in words if word.matters)
        has_content = stems or any(word.plain.isdigit() for word in words)
        if has_content and _is_assertion(sentence, len(words)):
            claims.append(Claim(sentence, parsed.origin(sentence[:2]), words, stems))
    return claims


def _find_claim_words(sentence: Sentence) -> list[Word]:
    """Return the sentence's words, leaving out citation markers, links and a JSON field's key."""
    text = sentence.text
    for start, end in [*marker_spans(text), *(each.span() for each in _URL.finditer(text))]:
        text = text[:start] + " " * (end - start) + text[end:]
    words = find_words(text, sentence.start, sentence.language)
    # The keys of a draft that is JSON are its format, and not its content.
    return [word for word in words if word.start >= sentence.body] if sentence.kind == "field" else words


def _drop_abstentions(sentence: Sentence) -> Iterator[Sentence]:
    """Yield the sentence, or those of its clauses that do not say that something is unknown."""
    if not is_abstention(sentence.text):
        yield sentence
        return
    edges = [
        0,
        *(edge for turn in _CLAUSE_BREAK.finditer(sentence.text) for edge in turn.span()),
        len(sentence.text),
    ]
    for first, last in zip(edges[::2], edges[1::2], strict=True):
        start, text = sentence.start + first, sentence.text[first:last]
        if not is_abstention(text):
            yield sentence._replace(start=start, end=start + len(text), text=text, body=start)


def _is_assertion(sentence: Sentence, words: int) -> bool:
    text = sentence.text
    if sentence.kind == "code" or is_chatter(text) or _HERE_IS.search(text) or is_courtesy(text):
        return False
    if sentence.kind == "field":
        return sentence.field is not None and isinstance(sentence.field.value, str)
    if text.endswith(("?", "？")):  # A long question takes things for granted.
        return words >= _QUESTION_WORDS
    if text.endswith((":", "：")):
        return words >= _LEAD_IN_WORDS and not _LEAD_IN.search(text)
    return sentence.kind != "heading" or (words >= _HEADLINE_WORDS and CELL_BREAK not in text)
