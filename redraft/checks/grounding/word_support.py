"""Measures how well the sources support a claim's words."""

import re
from itertools import pairwise
from typing import NamedTuple

from redraft.evidence.claims import Claim
from redraft.evidence.source_index import SourceIndex, SourceSentence
from redraft.evidence.words import Word

_SWEEPING = frozenset({"only", "except", "exclusively", "solely", "all", "always", "first"})
_SUMS_UP = re.compile(
    r"\b(?:some|others|many|overall|popular|feedback|review|prais|complain|critici[sz]|disappoint|appreciat"
    r"|recommend|enjoy)",
    re.IGNORECASE,
)
"""Words that mark a claim as a summary of several people's opinions."""


class Wording(NamedTuple):
    """How far a claim's words depart from the sources."""

    new: list[Word]
    """The words that neither the sources nor the task have."""
    measures: dict[str, float]


def measure_wording(
    claim: Claim, near: list[SourceSentence], index: SourceIndex, asked: SourceIndex
) -> Wording:
    """Compare the claim with its closest lines. Shares are damped, since two or three words prove little."""
    content, new = [word for word in claim.words if word.matters], _find_new_words(claim, index, asked)
    close = frozenset().union(*(line.keys for line in near))
    labelled = frozenset().union(*(line.keys for line in near if line.sentence.kind in ("field", "row")))
    # A figure that the closest lines share ties the claim to them, as a word does.
    size = len(content) + 2 + 2 * sum(word.plain.isdigit() and word.plain in close for word in claim.words)
    pairs = list(pairwise(word.stem for word in claim.words))
    added = {word.plain for word in claim.words}.difference(*(line.words for line in near))
    measures = {
        "new_words": len(new) / size,
        "far_words": sum(word.stem not in close for word in content) / size,
        "new_pairs": sum(pair not in index.pairs for pair in pairs) / (len(pairs) + 2),
        "sweeping": float(not added.isdisjoint(_SWEEPING)),
        "labelled": len(claim.stems & labelled) / max(1, len(claim.stems)),
        "sums_up": float(bool(_SUMS_UP.search(claim.text))),
    }
    return Wording(new, measures)


def _find_new_words(claim: Claim, index: SourceIndex, asked: SourceIndex) -> list[Word]:
    halves = {word for a, b in pairwise(claim.words) if a.plain + b.plain in index.stems for word in (a, b)}
    return [
        word
        for word in claim.words
        if word.matters
        and not (index.has(word) or asked.has(word) or word in halves)
        and not (len(word.stem) >= 5 and word.stem[:5] in index.openings)
    ]
