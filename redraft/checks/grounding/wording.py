"""Measures how well the sources bear out a claim's words."""

import math
from itertools import groupby, pairwise
from typing import NamedTuple

from redraft.evidence.claims import Claim
from redraft.evidence.source_index import Line, SourceIndex
from redraft.evidence.words import Word, rarity

_SWEEPING = frozenset({"only", "except", "but", "exclusively", "solely", "all", "always", "first"})


class Wording(NamedTuple):
    new: list[Word]
    """The words that neither the sources nor the task have."""
    measures: dict[str, float]


def measure_wording(claim: Claim, near: list[Line], index: SourceIndex, asked: SourceIndex) -> Wording:
    """Compare the claim with its closest lines. Shares are damped, since two or three words prove little."""
    content, new = [word for word in claim.words if word.matters], _new_words(claim, index, asked)
    runs = [len(list(run)) for is_new, run in groupby(content, key=set(new).__contains__) if is_new]
    close = frozenset().union(*(line.keys for line in near))
    # A figure that the closest lines share ties the claim to them, as a word does.
    anchors = sum(word.plain.isdigit() and word.plain in close for word in claim.words)
    pairs = list(pairwise(word.stem for word in claim.words))
    added = {word.plain for word in claim.words}.difference(*(line.words for line in near))
    measures = {
        "new_run": math.log1p(max(runs, default=0)),
        "new_rare": math.log1p(sum(rarity(word.plain) for word in new)),
        "new_share": len(new) / (len(content) + 2 + 2 * anchors),
        "far_words": sum(word.stem not in close for word in content) / (len(content) + 2 + 2 * anchors),
        "new_unc": sum(rarity(word.plain) > 0.42 for word in new) / (len(content) + 2 + 2 * anchors),
        "far_unc": sum(word.stem not in close and rarity(word.plain) > 0.42 for word in content) / (len(content) + 2 + 2 * anchors),
        "moved": sum(word.stem not in close and word not in new for word in content) / (len(content) + 2 + 2 * anchors),
        "new_pairs": sum(pair not in index.pairs for pair in pairs) / (len(pairs) + 2),
        "sweeping": float(not added.isdisjoint(_SWEEPING)),
    }
    return Wording(new, measures)


def _new_words(claim: Claim, index: SourceIndex, asked: SourceIndex) -> list[Word]:
    halves = {word for a, b in pairwise(claim.words) if a.plain + b.plain in index.stems for word in (a, b)}
    return [
        word
        for word in claim.words
        if word.matters
        and not (index.has(word) or asked.has(word) or word in halves)
        and not (len(word.stem) >= 5 and word.stem[:5] in index.openings)
    ]
