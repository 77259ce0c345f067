"""Compares each claim with the sources, and collects what is wrong or doubtful in it."""

from bisect import bisect_right
from collections import defaultdict
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from redraft.checks.figures.check import find_claimed_figures, find_flaws
from redraft.checks.flaw import MOST_FINDINGS, Flaw
from redraft.checks.grounding.attributes import find_misreported
from redraft.checks.grounding.names import find_misquoted, find_unknown_names
from redraft.checks.grounding.reversals import find_negations, find_opposites
from redraft.checks.grounding.swapped_terms import find_swapped_terms
from redraft.checks.grounding.word_support import Wording, measure_wording
from redraft.evidence.claims import Claim, find_claims
from redraft.evidence.parsing import ParsedText, parse_text
from redraft.evidence.source_index import SourceIndex, SourceSentence, has_source, index_prompt, index_sources
from redraft.records import Finding, Task

_NEAR_BYTES = 450
"""How many bytes of the sources count as a claim's closest: about three sentences, or many fields."""
_LEAST_ENGLISH_SHARE = 0.8


class ComparedClaim(NamedTuple):
    """A claim with its closest source lines, its flaws and the measures of its wording."""

    claim: Claim
    near: list[SourceSentence]
    """The closest lines of the sources, the closest first."""
    flaws: list[Flaw]
    wording: Wording
    is_readable: bool
    """Whether it and its sources are English, so that a word that the sources lack means something."""


def check(task: Task, draft: str) -> list[Finding]:
    """Find the names, quotations and statements that the sources contradict or lack."""
    parsed, index = parse_text(draft), index_sources(task)
    flaws = (flaw for each in compare_claims(task, draft) for flaw in each.flaws)
    return [flaw.finding("grounding", parsed, index) for flaw in islice(flaws, MOST_FINDINGS)]


def applies(task: Task, draft: str) -> bool:
    """Return whether there is a draft, and a source to compare it with."""
    return has_source(task) and bool(draft.strip())


@lru_cache(maxsize=8)
def compare_claims(task: Task, draft: str) -> list[ComparedClaim]:
    """Compare each of the draft's claims with the sources."""
    if not applies(task, draft):
        return []
    parsed, index, prompt_index = parse_text(draft), index_sources(task), index_prompt(task.told)
    claims = _discount_figure_words(task, parsed, index)
    quoted, starts = defaultdict(list), [claim.sentence.start for claim in claims]
    for flaw in find_misquoted(parsed, index, prompt_index):
        quoted[max(0, bisect_right(starts, flaw.span[0]) - 1)].append(flaw)
    found = []
    for at, claim in enumerate(claims):
        near, closest = index.cover(claim.keys, _NEAR_BYTES), index.closest(claim.stems)
        is_readable = _is_readable(claim, closest, index)
        flaws = (
            [
                *quoted[at],
                *find_misreported(claim, index),
                *find_unknown_names(parsed.text, claim, closest, index, prompt_index),
                *find_swapped_terms(claim, index),
                *find_negations(claim, closest),
                *find_opposites(claim, closest, index),
            ]
            if is_readable
            else []
        )
        found.append(
            ComparedClaim(claim, near, flaws, measure_wording(claim, near, index, prompt_index), is_readable)
        )
    return found


def _is_readable(claim: Claim, closest: list[SourceSentence], index: SourceIndex) -> bool:
    """Return whether the claim is English, and so is the line that it repeats, or else most sources."""
    if claim.sentence.language != "en":
        return False
    is_repeated = closest and 2 * len(closest[0].content & claim.stems) >= max(4, len(claim.stems))
    return (
        closest[0].sentence.language == "en"
        if is_repeated
        else index.languages.get("en", 0) >= _LEAST_ENGLISH_SHARE
    )


def _discount_figure_words(task: Task, draft: ParsedText, index: SourceIndex) -> list[Claim]:
    """Return the claims, with the words of correct figures no longer counted as content.

    The words of "half past seven" need not be in a source that says 19:30.
    """
    claims, flawed = find_claims(draft.original), {flaw.span[1] for flaw in find_flaws(task, draft.original)}
    spans = (each.figure[:2] for each, _ in find_claimed_figures(draft) if each.figure.end not in flawed)
    if not (in_figures := {at for span in spans for at in range(*span) if draft.text[at].isalpha()}):
        return claims
    found = []
    for claim in claims:
        words = [
            word._replace(matters=False) if word.start in in_figures and not index.has(word) else word
            for word in claim.words
        ]
        found.append(
            claim._replace(words=words, stems=frozenset(word.stem for word in words if word.matters))
        )
    return found
