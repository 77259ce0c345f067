"""Reads amounts: a number with its sign, currency, scale and unit."""

import re
from collections.abc import Iterable, Iterator

from redraft.checks.figures.figure import Day, Figure
from redraft.checks.figures.parsing import numerals
from redraft.checks.figures.parsing.units import CURRENCIES, PERCENT, UNITS, Unit


def _any_of(names: Iterable[str]) -> str:
    return "|".join(re.escape(name) for name in sorted(names, key=lambda name: (-len(name), name)))


_NUMBER = re.compile(
    rf"(?=[\d.¼-¾⅓-⅞])(?<!\d)(?P<digits>{numerals.DIGITS})"
    rf"|\b(?=[aefhnostz])(?:"
    rf"(?P<share>(?:(?P<parts>an?|one|two|three|four)[- ])?(?P<part>{_any_of(numerals.PARTS)})s?\b"
    rf"(?! (?:of )?an? (?:{_any_of(numerals.SCALES)}|hour|day|year|mile)))"
    rf"|(?P<spelled>{numerals.SPELLED})"
    rf"|(?P<single>(?:half )?an?)(?= (?:minute|hour|day|week|fortnight|month|year|decade|mile)\b)"
    rf"|(?P<ordinal>{_any_of(numerals.ORDINALS)})\b|(?P<twice>twice)\b)",
    re.IGNORECASE,
)
_CURRENCY = re.compile(rf"(?:(?<![a-z])|(?=[$£€]))(?P<name>{_any_of(CURRENCIES)})\s?$", re.IGNORECASE)
_HALF = re.compile(r"[ -]and[ -]a[ -]half\b", re.IGNORECASE)
_SCALE = re.compile(
    rf"(?:\s{{1,2}}|-)?(?P<word>{_any_of(numerals.SCALES)})s?\b"
    r"|(?P<short> ?[bmt]n\b|(?:mm|[kmb])\b|[万萬亿億])",
    re.IGNORECASE,
)
_UNIT = re.compile(
    rf"\+?(?:[ \xa0\u202f]{{1,2}}|-|\ (?:more|additional|business|working|calendar)\ )?"
    rf"(?P<name>{_any_of(UNITS)})(?:(?<![a-z])|(?![a-z]))(?!(?<=[$£€])\s?\d)",
    re.IGNORECASE,
)
_MINUS = re.compile(r"(?:(?:^|(?<=[\s(:]))[-−]|\bminus )$")
_RANGE = re.compile(r" ?[-–—] ?|-? (?:to|and|or|vs\.?|versus) |-to-")
_ORDINAL_ENDING = re.compile(r"(?:st|nd|rd|th)\b")
_YEARS = range(1500, 2101)


def find_amounts(text: str) -> list[Figure]:
    """Return the text's amounts, with the two ends of a range sharing their unit and scale."""
    found = list(_scan_amounts(text))
    for position in range(len(found) - 1, 0, -1):
        low, high = found[position - 1 : position + 1]
        if _RANGE.fullmatch(text, low.end, high.start):
            found[position - 1 : position + 1] = _complete_range(text, low, high)
    return found


def _scan_amounts(text: str) -> Iterator[Figure]:
    at = 0
    while match := _NUMBER.search(text, at):
        figure = (
            _read_amount(text, match, at) if match["digits"] or match["spelled"] else _read_idiom(text, match)
        )
        at = figure.end
        yield figure


def _read_amount(text: str, match: re.Match[str], earliest: int) -> Figure:
    start, end = match.span()
    values, step = numerals.parse_digits(match[0]) if match["digits"] else _read_spelled(match[0])
    if half := _HALF.match(text, end):
        values, step, end = (values[0] + 0.5,), 0.1, half.end()
    currency = _CURRENCY.search(text, max(earliest, start - 5), start)
    unit = CURRENCIES.get(currency["name"].lower()) if currency else None
    scale, end = _read_scale(text, end, is_money=unit is not None)
    number = (start, end)
    start = currency.start() if currency else start
    if unit is None:
        unit, end = _read_unit(text, end)
    if minus := _find_minus(text, start, earliest):
        start, scale, number = minus, -scale, (minus, number[1])
    if ending := _ORDINAL_ENDING.match(text, end):
        end = ending.end()
    is_year = end - start == 4 and match[0].isdecimal() and len(match[0]) == 4 and int(match[0]) in _YEARS
    readings = tuple(round(value * scale, 9) for value in values)
    # "5m" is five metres or five million, and only a reader can tell.
    if text[number[1] : end] in ("m", "M"):
        readings, unit = (readings[0] * 1e6, readings[0]), None
        step, number = step * 1e6, (number[0], end)
    days = (Day(int(match[0])),) if is_year else ()
    spelled = bool(match["spelled"])
    return Figure(
        start, end, "amount", readings, days, unit, step * abs(scale), number, spelled=spelled, scale=scale
    )


def _read_spelled(written: str) -> tuple[tuple[float, ...], float]:
    value = numerals.parse_spelled_number(written)
    step = numerals.SCALES.get(written.lower().rpartition(" ")[2], 1) if value.is_integer() else 0.1
    return (value,), step


def _read_scale(text: str, at: int, is_money: bool) -> tuple[float, int]:
    """Return the multiplier written at `at`, such as "million", and where it ends."""
    match = _SCALE.match(text, at)
    if match is None:
        return 1, at
    name = (match["word"] or match["short"]).strip().lower()
    if name in ("m", "mm", "b") and not is_money:
        return 1, at
    return numerals.SCALES.get(name) or numerals.SHORT_SCALES.get(name, 1), match.end()


def _read_unit(text: str, at: int) -> tuple[Unit | None, int]:
    match = _UNIT.match(text, at)
    # 5G is a network, and 1080p a picture.
    if match is None or match[0] == "G" or (match[0] == "p" and text[max(0, at - 3) : at].isdigit()):
        return None, at
    return UNITS.get(match["name"].lower()), match.end()


def _find_minus(text: str, start: int, earliest: int) -> int | None:
    """Return where the amount's minus sign is, if it has one.

    A dash that opens a line is a bullet, and one after a number is a range.
    """
    match = _MINUS.search(text, max(0, start - 6), start)
    if match is None or match.start() <= earliest + 1 or text[match.start() - 1] == "\n":
        return None
    return match.start()


def _read_idiom(text: str, match: re.Match[str]) -> Figure:
    """Return the figure for words such as "a year", "twice" and "third".

    They can support a draft's figure, but are too often no figure to be checked themselves.
    """
    end, unit, is_claim = match.end(), None, False
    if match["single"]:
        value = 0.5 if len(match[0]) > 2 else 1.0
        unit, end = _read_unit(text, end)
    elif match["twice"]:
        value, unit = 2, UNITS["times"]
    elif match["ordinal"] or (not match["parts"] and match[0].lower() in numerals.ORDINALS):
        value = numerals.ORDINALS.get(match[0].lower(), 0)
    else:
        parts = numerals.parse_spelled_number(match["parts"] or "") or 1
        value, unit = 100 * parts / numerals.PARTS.get(match["part"].lower(), 1), PERCENT
        is_claim = bool(match["parts"]) and text.startswith(" of ", end)
    step = 5 if unit == PERCENT else 1
    return Figure(
        match.start(), end, "amount", (value,), (), unit, step, spelled=True, incidental=not is_claim
    )


def _complete_range(text: str, low: Figure, high: Figure) -> list[Figure]:
    """Return both ends of a range, each with the unit or scale that it lacks, as in "£5-10 million"."""
    if low.number is None or high.number is None:
        return [low, high]
    joint = text[low.end : high.start].strip()
    if low.days and high.end - high.start == 2 and joint in "-–" and text[high.start : high.end].isdecimal():
        year = int(low.values[0] // 100 * 100 + high.values[0])
        return [low, high._replace(values=(year, *high.values), days=(Day(year),), borrows=True)]
    if joint in ("and", "or", "to") and low.days:
        return [low, high]
    low_has_prefix, high_has_prefix = low.start < low.number[0], high.start < high.number[0]
    scale = _SCALE.search(text, *high.number)
    if scale and not _SCALE.search(text, *low.number):
        factor = _read_scale(text, scale.start(), is_money=True)[0]
        if low.values[0] * factor <= high.values[0]:
            low = low._replace(
                values=(low.values[0] * factor, *low.values),
                step=low.step * factor,
                borrows=True,
                scale=factor,
            )
    if low.unit is None and high.unit and not high_has_prefix:
        low = low._replace(unit=high.unit, days=(), borrows=True)
    elif high.unit is None and low.unit and low_has_prefix and joint not in ("and", "or"):
        high = high._replace(unit=low.unit, days=(), borrows=True)
    return [low, high]
