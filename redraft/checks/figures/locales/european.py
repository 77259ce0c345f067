"""Rewrites German, French and Spanish dates, times and numbers in English form."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from redraft.checks.figures.parsing.dates import MONTHS
from redraft.evidence.position_map import Edit

_DAY = r"(?<![\d,.])([0-3]?\d)(?:\.|er|º)?"
_TO = r"(?:bis(?: zum)?|und|au|et|à|al?|y|[-–])"
_NUMERIC_DATE = r"(?<![\d.])([0-3]?\d)([./])([01]?\d)(?:\2([12]\d\d\d)\b|\.(?!\d)(?<=\.\d\d\.))"
_UHR = r"(?<![\d,.])([012]?\d)(?:[.:]([0-5]\d))?(?:\s?Uhr\b|(?=\s?(?:bis|und|[-–])\s?[\d.:]{1,5}\s?Uhr))"
_HEURES = (
    r"(?:(?<=\bà )|(?<=\bde )|(?<=\bdès )|(?<=\blas )|(?=\d\d?\s?h\s?\d\d\b))"
    r"([012]?\d)(?:\s?h\b|\s?h(?=\d)|(?<=à \d)\sheures|(?<=à \d\d)\sheures)(?:\s?([0-5]\d)\b)?"
)
_DIGITS = r"(?<![\d,.])\d{1,18}(?:[.,'’]\d{1,9}|[ \xa0\u202f]\d{3}(?!\d)){0,6}"


class _Token(NamedTuple):
    """A word, as `text_to_num` takes it."""

    match: re.Match[str]

    def text(self) -> str:
        return self.match[0]

    def nt_separated(self, previous: "_Token") -> bool:
        return self.match.start() - previous.match.end() > 1

    def not_a_number_part(self) -> bool:
        return False


def build_rules(language: str) -> dict[str, Callable[[re.Match[str]], str]]:
    """Return each pattern with the function that rewrites a match in English, in the order to try them."""
    from babel.dates import get_month_names

    months = {
        name.lower().rstrip("."): MONTHS[number - 1]
        for width in ("abbreviated", "wide")
        for number, name in get_month_names(width, locale=language).items()
    }
    month, year = "|".join(sorted(months, key=len, reverse=True)), r"\.?\s(?:del? )?([12]\d\d\d)\b"

    def date(match: re.Match[str]) -> str:
        first, last, name, year = match.groups()
        return " ".join(filter(None, (first and f"{first} to", last, months.get(name.lower()), year)))

    return {
        rf"(?:{_DAY} ?{_TO} ?)?(?:{_DAY}\s(?:de )?)?\b({month})\b(?:{year})?": date,
        _NUMERIC_DATE: _rewrite_numeric_date,
        _UHR: _rewrite_time,
        _HEURES: _rewrite_time,
        _DIGITS: partial(_rewrite_decimal, language),
    }


def find_spelled(language: str, text: str) -> Iterator[Edit]:
    """Yield the numbers that are written in words. Small ones, such as "ein" and "neuf", claim nothing."""
    from text_to_num import find_numbers

    tokens = [_Token(match) for match in re.finditer(r"[^\W\d_]+(?:-[^\W\d_]+)*", text)]
    for found in find_numbers(tokens, language, 0):
        # After an underscore, the English reader takes a number for part of a name.
        mark = "_" if found.is_ordinal or found.value <= 10 else ""
        yield (
            tokens[found.start].match.start(),
            tokens[found.end - 1].match.end(),
            f"{mark}{found.value:,.0f}",
        )


def _rewrite_numeric_date(match: re.Match[str]) -> str:
    month = int(match[3])
    return f"{match[1]} {MONTHS[month - 1]} {match[4] or ''}".strip() if 0 < month <= 12 else match[0]


def _rewrite_time(match: re.Match[str]) -> str:
    return f"{int(match[1]):02}:{match[2] or '00'}"


def _rewrite_decimal(language: str, match: re.Match[str]) -> str:
    """Return the digits in English form. Those that break the language's own rules are left to be guessed."""
    from babel.numbers import NumberFormatError, get_group_symbol, parse_decimal

    written = re.sub(r"[\s'’]", get_group_symbol(language), match[0])
    # Half of the Spanish-speaking world writes 1,200 as English does.
    if language == "es" and re.fullmatch(r"[1-9]\d{0,2},\d{3}", written):
        return written
    try:
        value = parse_decimal(written, locale=language, strict=True)
    except NumberFormatError:
        return match[0]
    return written if written.isdigit() else f"{value:,f}" + ("0" if re.search(r",\d{3}$", written) else "")
