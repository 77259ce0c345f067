"""Recognises figures that no source states, but that a draft may have worked out from the sources'."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, groupby, permutations

from redraft.checks.figures.compare import are_alike, family_of, figures_agree, is_among, roundness
from redraft.checks.figures.figure import Figure
from redraft.checks.figures.mentions import Mention, find_mentions
from redraft.checks.figures.parsing.units import PERCENT, UNITS
from redraft.evidence.parsing import ParsedText

_TOTAL = re.compile(r"\b(?:total(?:s|l?ed|l?ing)?|(?:al)?together|combined|in all|between them)\b", re.I)
_CHANGE = re.compile(
    r"\b(?:(?P<up>r[io]se[ns]?|gr[eo]w[ns]?|growth|increase[ds]?|gain(?:ed|s)?|up)"
    r"|f[ae]ll(?:en|s)?|drop(?:ped|s)?|decrease[ds]?|decline[ds]?|down)(?: by| of)?(?: about| nearly)? $",
    re.IGNORECASE,
)
_OUT_OF = re.compile(r"(?: [a-z]+)? (?:in|of|out of)(?: every| the)? ")
_PERIOD = re.compile(r"(?: (?:a|per|each|every) |/)(day|week|month|year)\b")
_RATE = re.compile(r"\b(?:per|each|every)\b")
_IN_A_YEAR = {"day": 365, "week": 52, "month": 12, "year": 1}
_MOST_OPERANDS = 10
_BY_CHANCE = 0.15


def is_derived(
    claim: Mention, neighbours: Sequence[Mention], sound: Sequence[Mention], related: Sequence[Mention]
) -> bool:
    """Return whether the figure follows from a calculation that is named, or from its own sentence.

    `sound` are those of its `neighbours` that the sources support. `related` are from the closest source
    lines.
    """
    if claim.figure.kind != "amount":
        return False
    facts = _pick_operands(related)
    pairs = [(a, b) for a, b in combinations(facts, 2) if a.sentence is b.sentence]
    given = [each.figure for each in _pick_operands(sound)]
    roughly = claim.figure._replace(hedge="about")
    if any(
        each.unit and roughly.unit and each.unit != roughly.unit and figures_agree(roughly, each)
        for each in given
    ):
        return True
    own = (
        value
        for a, b in permutations(given, 2)
        if a.unit == b.unit
        for value in _add_and_compare(claim.figure, a, b)
    )
    results = (
        *_compute_totals(claim, facts),
        *_convert_periods(claim, facts),
        *_derive_from_pairs(claim, pairs),
        *own,
    )
    results += tuple(_scale_rates(claim.figure, neighbours, pairs))
    return is_among(claim.figure, results) or _restates_a_share(claim, neighbours, facts)


def may_be_derived(claim: Mention, related: Sequence[Mention]) -> bool:
    """Return whether one step of arithmetic on the closest figures gives it, though no wording says so."""
    figure = claim.figure
    if figure.kind != "amount" or figure.days or figure.values[0] <= 0:
        return False
    value, alike_first = (
        figure.values[0],
        sorted(related, key=lambda each: family_of(each.figure) != family_of(figure)),
    )
    for facts in (_pick_operands(each)[:count] for each in (related, alike_first) for count in (2, 4, 6, 10)):
        results = {each for each in _try_all_operations(claim, facts) if value / 2 < each < value * 2}
        # Enough sums will match any figure, and a round one soonest.
        is_telling = len(results) <= max(2, _BY_CHANCE * value / max(figure.step, roundness(value)))
        if is_telling and is_among(figure, results):
            return True
    return False


def _try_all_operations(claim: Mention, facts: Sequence[Mention]) -> Iterator[float]:
    figure, names_change = claim.figure, _find_change_word(claim) is not None
    for a, b in permutations(facts, 2):
        # Where it names a rise or a fall, one sentence's figures were tried already, and went the other way.
        if not names_change or a.sentence != b.sentence:
            yield from (
                *_add_and_compare(figure, a.figure, b.figure),
                *_multiply_and_divide(figure, a.figure, b.figure),
            )
    alike = [
        each.figure.values[0] for each in facts if each.figure.unit == figure.unit and not each.figure.days
    ]
    yield sum(alike)
    yield from (100 - value for value in alike if figure.unit == PERCENT)


def find_column_totals(draft: ParsedText) -> Iterator[int]:
    """Yield where each cell starts that is the sum of those above it, in a row that says it is a total."""
    sums: dict[tuple[tuple[str, ...], str], float] = defaultdict(float)
    for each in find_mentions(draft):
        if each.sentence.columns and each.figure.kind == "amount":
            column = each.sentence.columns, each.label_text
            if not _TOTAL.search(each.sentence.text):
                sums[column] += each.figure.values[0]
            elif is_among(each.figure, [sums.pop(column, 0)]):
                yield each.figure.start


def _find_change_word(claim: Mention) -> re.Match[str] | None:
    return _CHANGE.search(claim.text, max(0, claim.figure.start - 24), claim.figure.start)


def _pick_operands(mentions: Sequence[Mention]) -> list[Mention]:
    return [each for each in mentions if each.figure.kind == "amount"][:_MOST_OPERANDS]


def _add_and_compare(claim: Figure, first: Figure, second: Figure) -> Iterator[float]:
    """Yield the sum, the difference and the percentages of two figures that are in the claim's unit."""
    a, b = first.values[0], second.values[0]
    if first.unit and second.unit and first.unit != second.unit:
        return
    if claim.unit in (first.unit, second.unit) or (first.days and second.days):
        yield from (a + b, a - b)
    if family_of(claim) == "share" and b:
        yield from [a - b] if family_of(first) == "share" else [100 * a / b, 100 * abs(a - b) / b]


def _multiply_and_divide(claim: Figure, first: Figure, second: Figure) -> Iterator[float]:
    """Yield the first figure times, or divided by, the second: a price for each, or a share of a whole."""
    a, b = first.values[0], second.values[0]
    if first.unit == claim.unit and b and not (first.days or second.days):
        yield from (
            (a * b / 100, a * (1 - b / 100), a * (1 + b / 100)) if second.unit == PERCENT else (a * b, a / b)
        )


def _compute_totals(claim: Mention, facts: Sequence[Mention]) -> Iterator[float]:
    if _TOTAL.search(claim.sentence.text):
        parts = [each for each in facts if are_alike(claim.figure, each.figure)]
        by_sentence = [list(group) for _, group in groupby(parts, key=lambda each: each.sentence)]
        for group in (*combinations(parts, 2), *by_sentence, parts):
            yield from [sum(each.figure.values[0] for each in group)] if len(group) > 1 else ()


def _convert_periods(claim: Mention, facts: Sequence[Mention]) -> Iterator[float]:
    """Yield the sources' rates for the claim's period, as from "$20 a month" to "$240 a year"."""
    if mine := _PERIOD.match(claim.text, claim.figure.end):
        for fact in facts:
            theirs = _PERIOD.match(fact.text, fact.figure.end)
            if theirs and claim.figure.unit and fact.figure.unit == claim.figure.unit:
                yield fact.figure.values[0] * _IN_A_YEAR[theirs[1]] / _IN_A_YEAR[mine[1]]


def _scale_rates(
    claim: Figure, neighbours: Sequence[Mention], pairs: Sequence[tuple[Mention, Mention]]
) -> Iterator[float]:
    """Yield the sources' rates for the claim's quantity, as from "$4 for each 100 GB" to "$8 for 200 GB"."""
    rates = (pair for pair in pairs if _RATE.search(pair[0].text, pair[0].figure.end, pair[1].figure.start))
    for mine, other in (order for pair in rates for order in permutations(each.figure for each in pair)):
        if are_alike(claim, mine) and other.values[0]:
            given = (each.figure for each in _pick_operands(neighbours) if are_alike(each.figure, other))
            yield from (mine.values[0] * each.values[0] / other.values[0] for each in given)


def _derive_from_pairs(claim: Mention, pairs: Sequence[tuple[Mention, Mention]]) -> Iterator[float]:
    """Yield the shares, spans of years and changes that two figures of one source sentence give."""
    figure = claim.figure
    change = _find_change_word(claim)
    for first, second in pairs:
        if figure.unit == PERCENT and (share := _compute_share(first, second)) is not None:
            yield share
        if figure.unit == UNITS["year"] and family_of(first.figure) == family_of(second.figure) == "year":
            yield abs(second.figure.values[0] - first.figure.values[0])
        if (
            change
            and first.figure.unit == second.figure.unit
            and not (first.figure.days or second.figure.days)
        ):
            yield from _compute_changes(figure, first, second, rose=bool(change["up"]))


def _compute_changes(claim: Figure, first: Mention, second: Mention, rose: bool) -> Iterator[float]:
    """Yield the rise or fall. The earlier figure comes first, except as in "to 150 from 120"."""
    backwards = second.text.endswith("from ", 0, second.figure.start)
    old, new = (each.figure.values[0] for each in ((second, first) if backwards else (first, second)))
    if old > 0 and (new > old) == rose:
        if claim.unit == PERCENT:
            yield 100 * abs(new - old) / old
        if claim.unit == first.figure.unit:
            yield abs(new - old)


def _restates_a_share(claim: Mention, neighbours: Sequence[Mention], facts: Sequence[Mention]) -> bool:
    """Return whether it is either half of a "one in four" that the source gives as a percentage."""
    pairs = (sorted((claim, other), key=lambda each: each.figure.start) for other in neighbours)
    shares = (share for part, whole in pairs if (share := _compute_share(part, whole)) is not None)
    said = [Figure(0, 0, "amount", (share,), unit=PERCENT) for share in shares]
    return any(
        figures_agree(each, fact.figure) for each in said for fact in facts if fact.figure.unit == PERCENT
    )


def _compute_share(part: Mention, whole: Mention) -> float | None:
    """Return the percentage that "3 out of 4" comes to, or None if the two are not worded as a share."""
    is_share = _OUT_OF.fullmatch(part.text, part.figure.end, whole.figure.start)
    if not is_share or family_of(part.figure) != "count" or family_of(whole.figure) != "count":
        return None
    some, every = part.figure.values[0], whole.figure.values[0]
    return 100 * some / every if 0 < some <= every else None
