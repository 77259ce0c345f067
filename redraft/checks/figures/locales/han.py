"""Rewrites Chinese and Japanese dates, times and numbers in English form."""

import re
import unicodedata
from collections.abc import Callable

from redraft.checks.figures.parsing.dates import MONTHS

_ERAS = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018}
_NUMERAL_VALUES = {"两": 2, "兆": 1e12}
"""The numerals for which Unicode gives no value, or an older one."""
_SMALL = "[\\d〇零一二两三四五六七八九十]"
_GROUPED = r"\d{1,3}(?:,\d{3}){1,5}"
_NUMBER = (
    rf"(?:{_GROUPED}|\d{{1,18}}(?:\.\d{{1,9}})?|[〇零一二两三四五六七八九十百千])"
    rf"(?:{_GROUPED}|[\d〇零一二两三四五六七八九十百千万萬亿億兆]){{0,20}}"
)
_IN_YEAR = rf"(?P<month>{_SMALL}{{1,2}})月(?:(?P<day>{_SMALL}{{1,3}})[日号])?"
_HALF_DAY = "(午[前後]|[上下中]午|[早晚]上|凌晨)"
# 一点 is also "a little", and 3点 three items.
_HOUR = r"(?:[時时](?![間间])|点(?<![一\d]点)|点(?=[半\d到至，。整开]))"


def build_rules() -> dict[str, Callable[[re.Match[str]], str]]:
    """Return each pattern with the function that rewrites a match in English, in the order to try them."""
    return {
        rf"(?P<era>{'|'.join(_ERAS)})(?P<year>元|{_SMALL}{{1,3}})年(?:{_IN_YEAR})?": _rewrite_date,
        rf"(?<!\d)(?P<year>[12一二]{_SMALL}{{3}})年(?!間)(?:{_IN_YEAR})?": _rewrite_date,
        rf"(?<!\d){_IN_YEAR}": _rewrite_date,
        rf"{_HALF_DAY}?(?<![\d.])({_SMALL}{{1,3}}){_HOUR}(?:({_SMALL}{{1,3}})分|(半))?": _rewrite_time,
        r"\d{1,4}[-/:]\d\d?[-/:]\d\d?|\d\d?:\d\d": lambda match: f" {match[0]} ",
        rf"(百分之)?({_NUMBER})([多余割])?": _rewrite_amount,
        r"(?<=\0)(?:[〜～~至到]|から)(?=\0)": lambda _: "to",
    }


def _rewrite_date(match: re.Match[str]) -> str:
    era, year, month, day = (match.groupdict().get(name) for name in ("era", "year", "month", "day"))
    parts = [
        day and f"{_parse_number(day):.0f}",
        month and MONTHS[int(_parse_number(month) - 1) % 12],
        year and f"{_parse_number(year.replace('元', '1')) + _ERAS.get(era or '', 0):.0f}",
    ]
    return f" {' '.join(filter(None, parts))} "


def _rewrite_time(match: re.Match[str]) -> str:
    half = "" if not match[1] else " am" if match[1] in ("午前", "上午", "早上", "凌晨") else " pm"
    return f" {_parse_number(match[2]):.0f}:{30 if match[4] else _parse_number(match[3] or '0'):02.0f}{half} "


def _rewrite_amount(match: re.Match[str]) -> str:
    written = unicodedata.normalize("NFKC", match[2])
    value = _parse_number(written)
    # One character, as in 一部 or 十分, is more often part of a word than a count.
    if len(written) == 1 and not written.isdigit() and not match[1]:
        return f" _{value:.0f} "
    # The English reader knows 万 and 亿, and takes from them how exact the figure is.
    if not re.fullmatch(r"[\d,.]+[万亿億]?", written):
        scale = written[-1] if written[-1] in "万亿億" else ""
        written = f"{value / unicodedata.numeric(scale or '1'):.15g}{scale}"
    if match[3] == "割":
        return f" {10 * value:g} percent "
    return f" {written}{'+' if match[3] else ' percent' if match[1] else ''} "


def _parse_number(written: str) -> float:
    """Return the value of digits, Chinese numerals or a mix of the two, such as 1億2000万."""
    total = section = number = 0.0
    for part in re.findall(r"\d[\d,.]*|\D", written):
        worth = (
            float(part.replace(",", ""))
            if part[0].isdecimal()
            else _NUMERAL_VALUES.get(part) or unicodedata.numeric(part)
        )
        if part[0].isdecimal() or worth < 10:
            number = number * 10 + worth
        elif worth < 10_000:
            section, number = section + (number or 1) * worth, 0
        else:
            total = (
                (total + section + number) * worth if total < worth else total + (section + number) * worth
            )
            section = number = 0
    return total + section + number
