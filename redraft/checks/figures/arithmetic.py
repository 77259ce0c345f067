"""Computes the sums, shares, changes and comparisons that a draft states."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from redraft.checks.figures.compare import family_of
from redraft.checks.figures.correction import write_like
from redraft.checks.figures.figure import Figure
from redraft.checks.figures.mentions import Mention, find_mentions
from redraft.checks.figures.parsing.units import PERCENT, convert_unit
from redraft.checks.figures.sum_patterns import (
    CHANGES,
    EQUATION,
    MULTIPLES,
    NOT_A_SUM,
    OPERATOR,
    RANKED,
    SHARES,
    SIGN,
    SIGNS,
    TOTAL,
)
from redraft.evidence.parsing import ParsedText
from redraft.text.words import Span

_MOST_AMOUNTS = 16


class Calculation(NamedTuple):
    """A figure or a direction that the draft derives from other figures."""

    span: Span
    operands: tuple[Mention, ...]
    result: Mention | None
    """The figure that is derived; None for a direction."""
    problem: str | None = None
    """What is wrong with it; None if it is right."""
    right: str | None = None
    """The correct figure, written as the draft would write it."""


class _MaskedSentence(NamedTuple):
    """A sentence whose `shape` has a # in place of each amount."""

    shape: str
    amounts: dict[int, Mention]
    """The amounts, by the position of their # in the shape."""
    start: int

    def at(self, match: re.Match[str], name: str) -> Mention | None:
        return self.amounts.get(match.start(name)) if name in match.re.groupindex else None

    def within(self, span: Span) -> list[Mention]:
        return [each for at, each in self.amounts.items() if span[0] <= at < span[1]]

    def offset(self, at: int) -> int:
        """Return where a position in the shape is in the draft's plain text."""
        return self.start + at + sum(len(each.written) - 1 for each in self.within((0, at)))


def find_calculations(draft: ParsedText) -> Iterator[Calculation]:
    """Yield each calculation that a sentence states, right or wrong."""
    amounts = (each for each in find_mentions(draft) if _is_quantity(each.figure) and each.language == "en")
    for (start, end), group in groupby(amounts, key=lambda each: each.sentence[:2]):
        together = list(group)
        if 1 < len(together) <= _MOST_AMOUNTS:
            sentence = _mask_amounts(draft.text, start, end, together)
            found = [
                *_check_equations(sentence),
                *_check_totals(sentence),
                *_check_shares(sentence),
                *_check_changes(sentence),
            ]
            yield from {each.span: each for each in reversed(found)}.values()


def _is_quantity(figure: Figure) -> bool:
    """Return whether it can be added up. A year cannot, and nor can the "one" of "in one wing"."""
    is_article = figure.spelled and figure.values == (1,) and figure.unit is None
    return figure.kind == "amount" and family_of(figure) != "year" and not is_article


def _mask_amounts(draft: str, start: int, end: int, together: list[Mention]) -> _MaskedSentence:
    shape, amounts, at = "", {}, start
    for each in together:
        figure = each.figure
        # In "3 x 4", the x is no unit.
        if family_of(figure) == "multiple" and figure.number:
            each = replace(each, figure=figure._replace(end=figure.number[1], unit=None))
        shape += draft[at : figure.start].replace("#", "?")
        amounts[len(shape)] = each
        shape, at = shape + "#", each.figure.end
    return _MaskedSentence(shape + draft[at:end].replace("#", "?"), amounts, start)


def _check_equations(sentence: _MaskedSentence) -> Iterator[Calculation]:
    for match in EQUATION.finditer(sentence.shape):
        terms, result = sentence.within(match.span("left")), sentence.amounts[match.start("result")]
        found = [OPERATOR.search(gap) for gap in match["left"].split("#")[1:-1]]
        signs = [SIGNS.get(each[1], "*") for each in found if each]
        is_part = re.search(
            rf"(?:(?:\S ?(?:{SIGN})|#[^#=:,]{{0,12}}) ?\(?|[\d^])$", sentence.shape[: match.start()]
        )
        # "3-5 is 60%" may be a range or a score.
        if is_part or len(signs) < len(found) or (re.search("#[-/]#", match["left"]) and "=" not in match[0]):
            continue
        adds, units = bool({"+", "-"} & set(signs)), {each.figure.unit for each in [*terms, result]} - {None}
        families = {each.family for each in units if each}
        if len(families) < len(units) or (adds and PERCENT in units and len(units) > 1):
            continue
        values = [_value(each) / (100 if each.figure.unit == PERCENT and not adds else 1) for each in terms]
        if (value := _evaluate(values, signs)) is not None:
            is_share = result.figure.unit == PERCENT and not adds and 100 not in values
            yield _compare_result(result, terms, value * (100 if is_share else 1))


def _evaluate(values: list[float], signs: list[str]) -> float | None:
    addends = [values[0]]
    for sign, value in zip(signs, values[1:], strict=True):
        if sign in "+-":
            addends.append(value if sign == "+" else -value)
        elif sign == "/" and not value:
            return None
        else:
            addends[-1] *= value if sign == "*" else 1 / value
    return sum(addends) if math.isfinite(sum(addends)) else None


def _check_totals(sentence: _MaskedSentence) -> Iterator[Calculation]:
    match = TOTAL.search(sentence.shape)
    if match and not NOT_A_SUM.search(sentence.shape):
        parts, result = sentence.within((0, match.end("left"))), sentence.amounts[match.start("result")]
        if len(parts) == match["left"].count("#") and all(_have_same_unit(each, result) for each in parts):
            slack = sum(_rounding_error(each.figure) for each in parts)
            yield _compare_result(result, parts, sum(map(_value, parts)), slack)


def _check_shares(sentence: _MaskedSentence) -> Iterator[Calculation]:
    for match in (match for pattern in SHARES for match in pattern.finditer(sentence.shape)):
        part, whole, share, result = (
            sentence.at(match, name) for name in ("part", "whole", "share", "result")
        )
        if not (share and whole and share.figure.unit == PERCENT and _value(whole)):
            continue
        if result and _have_same_unit(result, whole):
            yield _compare_result(result, [share, whole], _value(share) * _value(whole) / 100)
        elif part and _have_same_unit(part, whole):
            value = 100 * _value(part) / _value(whole)
            yield _compare_result(
                share, [part, whole], value, 100 * _rounding_error(part.figure) / abs(_value(whole))
            )


def _check_changes(sentence: _MaskedSentence) -> Iterator[Calculation]:
    for match in (match for pattern in CHANGES for match in pattern.finditer(sentence.shape)):
        old, new, by = (sentence.at(match, name) for name in ("old", "new", "by"))
        if not (old and new and old.figure.number and new.figure.number) or RANKED.search(sentence.shape):
            continue
        a, b = _value(old), _value(new)
        if old.figure.unit and new.figure.unit:
            b = convert_unit(b, new.figure.unit, old.figure.unit) or 0
        if min(a, b) <= 0 or any(each.written.endswith(("st", "nd", "rd", "th")) for each in (old, new)):
            continue
        if wrong := _find_wrong_word(match, b / a):
            span = sentence.offset(match.start(wrong)), sentence.offset(match.end(wrong))
            how = f"{b / a:.2g} times" if wrong == "times" else "more than" if b > a else "less than"
            problem = f"“{match[wrong]}” does not fit the figures: {new.written} is {how} {old.written}."
            yield Calculation(span, (old, new), None, problem)
        elif by:
            yield from _check_change_size(by, old, new, a, b)


def _find_wrong_word(match: re.Match[str], ratio: float) -> str | None:
    """Return the name of the group ("up", "down" or "times") whose word does not fit the ratio, if any."""
    if "times" in match.re.groupindex:
        return None if 0.85 <= ratio / MULTIPLES.get(match["times"].lower(), ratio) <= 1.25 else "times"
    return "up" if match["up"] and ratio < 1 else "down" if match["down"] and ratio > 1 else None


def _check_change_size(by: Mention, old: Mention, new: Mention, a: float, b: float) -> Iterator[Calculation]:
    slack = _rounding_error(old.figure) + _rounding_error(new.figure)
    is_points = (
        family_of(by.figure) == family_of(old.figure) == "share" and (by.figure.unit or PERCENT).factor == 1
    )
    absolute = _compare_result(by, [old, new], abs(b - a), slack)
    if by.figure.unit == PERCENT and (absolute.problem or not is_points):
        yield _compare_result(by, [old, new], 100 * abs(b - a) / a, 100 * slack / a)
    elif is_points or _have_same_unit(by, old):
        yield absolute


def _compare_result(result: Mention, operands: list[Mention], value: float, slack: float = 0) -> Calculation:
    """Compare the stated result with the computed value, allowing for rounding and hedges."""
    figure, stated = result.figure, _value(result)
    is_round = stated >= 100 and stated % 10 == 0
    leeway = max(figure.step / 2, abs(value) * (0.12 if figure.hedge else 0.015 if is_round else 0)) + slack
    is_bound = (figure.hedge == "over" and value > stated) or (figure.hedge == "under" and value < stated)
    if is_bound or any(abs(each - value) <= leeway * (1 + 1e-9) for each in figure.values):
        return Calculation(figure[:2], tuple(operands), result)
    places = max(0, round(-math.log10(figure.step / abs(figure.scale)))) or 1
    right = write_like(result, round(value / figure.scale, places) * figure.scale)
    listed = " and ".join(each.written for each in operands)
    problem = f"“{result.written}” does not follow from {listed}, which give {right or f'{value:,.10g}'}."
    return Calculation(
        figure[:2], tuple(operands), result, problem, None if figure.hedge in ("over", "under") else right
    )


def _value(mention: Mention) -> float:
    return mention.figure.values[0]


def _rounding_error(figure: Figure) -> float:
    """Return how far an operand may itself have been rounded. A plain whole number is taken as exact."""
    return (
        0.05 * abs(figure.values[0])
        if figure.hedge
        else 0
        if figure.step == 1
        else min(figure.step / 2, 0.02 * abs(figure.values[0]))
    )


def _have_same_unit(one: Mention, other: Mention) -> bool:
    return one.figure.unit == other.figure.unit
