"""Figures that no source states, and that the draft rightly works out from figures that one does."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from redraft.checks.compare import agrees, family, is_among
from redraft.checks.evidence import Evidence
from redraft.checks.figure import Figure
from redraft.checks.mentions import Mention
from redraft.checks.units import PERCENT, UNITS

_TOTAL = re.compile(r"\b(?:total(?:s|l?ed|l?ing)?|(?:al)?together|combined|in all|between them)\b", re.I)
_CHANGE = re.compile(
    r"\b(?:(?P<up>r[io]se[ns]?|gr[eo]w[ns]?|growth|increase[ds]?|gain(?:ed|s)?|up)"
    r"|f[ae]ll(?:en|s)?|drop(?:ped|s)?|decrease[ds]?|decline[ds]?|down)(?: by| of)?(?: about| nearly)? $",
    re.IGNORECASE,
)
_OUT_OF = re.compile(r"(?: [a-z]+)? (?:in|of|out of)(?: every| the)? ")
_PERIOD = re.compile(r"(?: (?:a|per|each|every) |/)(day|week|month|year)\b")
_IN_A_YEAR = {"day": 365, "week": 52, "month": 12, "year": 1}


def is_derived(claim: Mention, neighbours: Sequence[Mention], evidence: Evidence) -> bool:
    """The wording must name the operation, since some sum or difference would match almost any figure."""
    if claim.figure.kind != "amount":
        return False
    facts = evidence.related(claim)
    pairs = [(a, b) for a, b in combinations(facts, 2) if (a.source, a.sentence) == (b.source, b.sentence)]
    results = (*_totals(claim, facts), *_rates(claim, facts), *_from_pairs(claim, pairs))
    return is_among(claim.figure, results) or _restates_a_share(claim, neighbours, facts)


def _totals(claim: Mention, facts: Sequence[Mention]) -> Iterator[float]:
    if _TOTAL.search(claim.text, *claim.near(claim.sentence)):
        parts = [each.figure.values[0] for each in facts if _are_alike(claim.figure, each.figure)]
        yield from map(sum, [*combinations(parts, 2), parts] if len(parts) > 1 else ())


def _rates(claim: Mention, facts: Sequence[Mention]) -> Iterator[float]:
    """As from "$20 a month" to "$240 a year"."""
    if mine := _PERIOD.match(claim.text, claim.figure.end):
        for fact in facts:
            theirs = _PERIOD.match(fact.text, fact.figure.end)
            if theirs and claim.figure.unit and fact.figure.unit == claim.figure.unit:
                yield fact.figure.values[0] * _IN_A_YEAR[theirs[1]] / _IN_A_YEAR[mine[1]]


def _from_pairs(claim: Mention, pairs: Sequence[tuple[Mention, Mention]]) -> Iterator[float]:
    figure = claim.figure
    change = _CHANGE.search(claim.text, max(0, figure.start - 24), figure.start)
    for first, second in pairs:
        if figure.unit == PERCENT and (share := _share(first, second)) is not None:
            yield share
        if figure.unit == UNITS["year"] and family(first.figure) == family(second.figure) == "year":
            yield abs(second.figure.values[0] - first.figure.values[0])
        if (
            change
            and first.figure.unit == second.figure.unit
            and not (first.figure.days or second.figure.days)
        ):
            yield from _changes(figure, first, second, rose=bool(change["up"]))


def _changes(claim: Figure, first: Mention, second: Mention, rose: bool) -> Iterator[float]:
    """The earlier figure comes first, except as in "to 150 from 120"."""
    backwards = second.text.endswith("from ", 0, second.figure.start)
    old, new = (each.figure.values[0] for each in ((second, first) if backwards else (first, second)))
    if old > 0 and (new > old) == rose:
        if claim.unit == PERCENT:
            yield 100 * abs(new - old) / old
        if claim.unit == first.figure.unit:
            yield abs(new - old)


def _restates_a_share(claim: Mention, neighbours: Sequence[Mention], facts: Sequence[Mention]) -> bool:
    """Whether it is either half of a "one in four" that the source gives as a percentage."""
    pairs = (sorted((claim, other), key=lambda each: each.figure.start) for other in neighbours)
    shares = (share for part, whole in pairs if (share := _share(part, whole)) is not None)
    said = [Figure(0, 0, "amount", (share,), unit=PERCENT) for share in shares]
    return any(agrees(each, fact.figure) for each in said for fact in facts if fact.figure.unit == PERCENT)


def _share(part: Mention, whole: Mention) -> float | None:
    is_share = _OUT_OF.fullmatch(part.text, part.figure.end, whole.figure.start)
    if not is_share or family(part.figure) != "count" or family(whole.figure) != "count":
        return None
    some, every = part.figure.values[0], whole.figure.values[0]
    return 100 * some / every if 0 < some <= every else None


def _are_alike(claim: Figure, fact: Figure) -> bool:
    return claim.unit == fact.unit and bool(claim.unit or set(claim.nouns) & set(fact.nouns))
