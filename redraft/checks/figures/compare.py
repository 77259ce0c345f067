"""Compares two figures: whether one supports the other, and whether they could be about the same thing."""

import math
from collections.abc import Iterable

from redraft.checks.figures.figure import Day, Figure
from redraft.checks.figures.parsing.units import PERCENT, UNITS, convert_unit
from redraft.evidence.words import topic_stems

_ROUNDING = 0.05
"""How far dropping written digits may move a figure: 15.4% to 15%, but not 4.4 million to 4 million."""
_SILENT_ROUNDING = 0.015
"""How far an unhedged round number may be from the truth, since it reads as exact."""
_HEDGED_TOLERANCE = 0.12
_BOUND_RATIO = 1.35
_ANNIVERSARY = tuple(topic_stems("anniversary"))


def figures_agree(claim: Figure, fact: Figure) -> bool:
    """Return whether the source's figure supports the draft's, allowing for units, rounding and hedges."""
    if claim.days and fact.days:
        return any(
            _is_same_date(mine, theirs) for mine in claim.days for theirs in fact.days
        ) or _is_rounded_count(claim, fact)
    if claim.kind == fact.kind == "amount":
        return any(
            _is_close(claim, mine, theirs)
            for mine in claim.values
            for theirs in _values_in_claim_unit(claim, fact)
        )
    if claim.kind == "time" and fact.kind == "amount":
        return _is_hour_of(fact, claim)
    if claim.kind == "amount" and fact.kind == "time" and fact.spelled:
        return _is_hour_of(claim, fact)
    if claim.kind == "amount" and fact.kind == "date":
        return claim.unit is None and not claim.nouns and any(day.day in claim.values for day in fact.days)
    return claim.kind == fact.kind != "date" and not set(claim.values).isdisjoint(fact.values)


def is_among(claim: Figure, results: Iterable[float]) -> bool:
    """Return whether the figure agrees with any of these values, which are in its own unit."""
    return any(
        math.isfinite(x) and figures_agree(claim, claim._replace(values=(x,), days=())) for x in results
    )


def agree_exactly(claim: Figure, fact: Figure) -> bool:
    """Return whether two figures that agree do so without rounding."""
    if claim.kind != "amount" or fact.kind != "amount":
        return True
    return any(
        math.isclose(mine, theirs) for mine in claim.values for theirs in _values_in_claim_unit(claim, fact)
    )


def family_of(figure: Figure) -> str:
    """Return the figure's family, such as "money" or "year". Figures of one family can be confused."""
    if figure.kind != "amount":
        return figure.kind
    if figure.unit:
        return figure.unit.family
    return "year" if figure.days and not figure.nouns else "count"


def _is_hour_of(amount: Figure, time: Figure) -> bool:
    """Return whether a bare number is the time's hour, as in "open 9 to 5"."""
    is_bare = (
        amount.unit is None and not amount.nouns and 0 < amount.values[0] <= 12 and not amount.incidental
    )
    return is_bare and any(minutes % 720 == amount.values[0] % 12 * 60 for minutes in time.values)


def _is_same_date(claim: Day, fact: Day) -> bool:
    """Return whether the source's date has every part that the draft's gives.

    A year that the draft adds is looked for separately.
    """
    if fact.year is None and claim.month is not None:
        claim = claim._replace(year=None)
    return all(mine is None or mine == theirs for mine, theirs in zip(claim, fact, strict=True))


def _is_rounded_count(claim: Figure, fact: Figure) -> bool:
    """Return whether what looked like a year is a rounded count, as in "about 2000 people"."""
    return bool(claim.hedge and claim.nouns and fact.values) and _is_close(
        claim, claim.values[0], fact.values[0]
    )


def _values_in_claim_unit(claim: Figure, fact: Figure) -> list[float]:
    """Return the fact's readings in the claim's unit."""
    if claim.unit and fact.unit:
        values = (convert_unit(value, fact.unit, claim.unit) for value in fact.values)
        return [value for value in values if value is not None]
    measured, bare = (claim, fact) if claim.unit else (fact, claim)
    # "Viewed 700 times" and "700 views" are one count.
    if measured.unit is None or (measured.unit == UNITS["times"] and measured.values[0] > 20):
        return list(fact.values)
    if measured.unit == PERCENT and 0 < bare.values[0] < 1:
        return [value * (100 if claim.unit else 0.01) for value in fact.values] + list(fact.values)
    # A bare number, as in a table or "aged 25", may have any unit; "25 members" has none.
    is_count = bare.nouns and set(bare.nouns).isdisjoint(measured.nouns)
    if bare.nouns[:1] == _ANNIVERSARY and measured.unit == UNITS["year"]:
        return list(fact.values)
    return [] if is_count or (bare.incidental and bare.spelled) else list(fact.values)


def _is_close(claim: Figure, mine: float, theirs: float) -> bool:
    """Return whether the draft's value is near enough to the source's, given its hedge and precision."""
    # A fall of 3% is written as -3% in a table.
    if theirs < 0 and (mine < 0 or family_of(claim) != "temperature"):
        mine, theirs = abs(mine), abs(theirs)
    if math.isclose(mine, theirs):
        return True
    if mine <= 0 or theirs <= 0 or (claim.days and not claim.nouns):
        return False
    gap, last_digit = abs(mine - theirs), max(claim.step, roundness(mine))
    match claim.hedge:
        case "over":
            return mine < theirs <= mine * _BOUND_RATIO and gap <= max(last_digit, mine * _HEDGED_TOLERANCE)
        case "under":
            return theirs < mine <= theirs * _BOUND_RATIO and gap <= max(last_digit, mine * _HEDGED_TOLERANCE)
        case "about" | "nearly":
            is_near = gap <= _HEDGED_TOLERANCE * theirs and gap <= max(last_digit / 2, 0.03 * theirs)
            return is_near and (claim.hedge == "about" or theirs < mine)
    if gap <= claim.step / 2 * (1 + 1e-9) and gap <= _ROUNDING * theirs:
        return True
    return not claim.days and last_digit >= 100 and gap < last_digit / 2 and gap <= _SILENT_ROUNDING * theirs


def roundness(value: float) -> float:
    """Return the place value of the last digit that is not zero: 1,000 for 5,000."""
    digits = f"{value:.0f}"
    return float(10 ** (len(digits) - len(digits.rstrip("0")))) if value >= 1 and value % 1 == 0 else 0


def is_small_count(figure: Figure) -> bool:
    """Return whether a writer may have got it by counting, as "three councillors" from their names."""
    if not figure.spelled or figure.kind != "amount":
        return False
    return figure.values[0] == 1 or (figure.unit is None and figure.values[0] <= 10)


def is_true_bound(claim: Figure, fact: Figure) -> bool:
    """Return whether the claim is loose but not false, as "over 100" is of 150."""
    if claim.hedge not in ("over", "under") or claim.hedge == fact.hedge or fact.kind != "amount":
        return False
    return any(
        (value > claim.values[0]) == (claim.hedge == "over") for value in _values_in_claim_unit(claim, fact)
    )


def are_alike(first: Figure, second: Figure) -> bool:
    """Return whether both are years, are in one unit, or count the same thing."""
    if "year" in (family_of(first), family_of(second)):
        return family_of(first) == family_of(second)
    return first.unit == second.unit and bool(first.unit or set(first.nouns) & set(second.nouns))
