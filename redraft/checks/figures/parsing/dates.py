"""Reads dates and times of day, keeping only the parts that were written."""

import re
from collections.abc import Iterator

from redraft.checks.figures.figure import Day, Figure

_NAMES = "January February March April May June July August September October November December"
MONTHS = _NAMES.split()
WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
_NUMBERS = {name[:3].lower(): number for number, name in enumerate(MONTHS, 1)}
_FULL = [*MONTHS, *_NAMES.upper().split(), *(set(_NAMES.lower().split()) - {"may", "march"})]
_SHORT = r"(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\b(?:\.(?=,? \d))?"
MONTH = rf"(?:(?:{'|'.join(sorted(_FULL))})\b|{_SHORT})"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?(?![\w%]|[.,:]\d)"
YEAR = r"(?:1\d|2[01])\d\d(?!\w|[.,]\d{3})"
_TO = r"(?: ?[-–—] ?| (?:to|and|until|through) )"
# "April 18 and 19 at noon" has two days, but "April 18 and 19 people came" has one.
_LAST_DAY = rf"{_DAY}(?:[.,;)]|$| (?:as|at|in|for|with|when)\b)"
_DATE = re.compile(
    rf"(?<![\w$£€])(?<!\d[.,:])(?=[\dJFMASONDjfasond])(?:"
    rf"(?P<iso>{YEAR}[-/]\d\d?[-/]\d\d?)(?!\d)"
    rf"|(?P<numeric>\d\d?[-/.]\d\d?[-/.]{YEAR}|\d\d?/\d\d?/\d\d(?![\d/]))"
    rf"|(?:(?:(?P<from>{_DAY}){_TO})?(?P<day>{_DAY})(?: of)?\s(?P<month>{MONTH})(?! {_DAY})"
    rf"|(?P<month_first>{MONTH})\s(?:the )?(?P<day_after>{_DAY})"
    rf"(?:(?: ?[-–] ?|{_TO}(?={_LAST_DAY}))(?P<until>{_DAY})(?! {MONTH}))?"
    rf"|(?P<month_alone>{MONTH})(?=(?:,| of)?\s{YEAR})"
    rf")(?:(?:,| of)?\s(?P<year>{YEAR}))?)"
)
_AM_PM = r"\s?(?:[ap]m\b|[ap]\.m\b(?:\.(?!\s+(?-i:[A-Z])|\s*$))?)"
_TIME = re.compile(
    rf"(?<![\w$£€])(?<!\d[.,:])(?=[\dnm])(?:(?P<word>noon|midday|midnight)\b"
    rf"|(?P<hour>2[0-4]|[01]?\d)(?:(?::|\.(?=\d\d(?:{_AM_PM}|{_TO}[\d.]{{1,5}}{_AM_PM})))(?P<minute>[0-5]\d|0)"
    rf"(?::\d\d)?)?(?!\d)(?:(?P<half>{_AM_PM})|(?P<clock> o['’]clock| noon| midnight)"
    rf"|(?=(?P<range>{_TO}\d\d?(?:[:.]\d\d)?{_AM_PM})))?)",
    re.IGNORECASE,
)
NOON = 12 * 60


def find_dates(text: str) -> Iterator[Figure]:
    for match in _DATE.finditer(text):
        if match["iso"] or match["numeric"]:
            if days := _read_numeric_date(match[0]):
                yield Figure(*match.span(), "date", days=days)
        else:
            yield from _read_worded_dates(match)


def find_times(text: str) -> Iterator[Figure]:
    for match in _TIME.finditer(text):
        if match["word"]:
            minutes = 0 if match[0].lower() == "midnight" else NOON
            yield Figure(*match.span(), "time", (minutes,), spelled=True, incidental=True)
        elif any(match.group("minute", "half", "clock", "range")):
            yield Figure(*match.span(), "time", _read_minutes(match), borrows=bool(match["range"]))


def month_number(written: str) -> int:
    return _NUMBERS[written[:3].lower()]


def names_month(text: str, month: int) -> bool:
    """Return whether the month stands in the text with no year after it."""
    return bool(re.search(rf"\b{MONTHS[month - 1]}\b(?!(?: {_DAY})?,? {YEAR})", text))


def _read_numeric_date(written: str) -> tuple[Day, ...]:
    """Return each valid reading of a date in digits, since the day or the month may come first."""
    first, second, third = map(int, re.findall(r"\d+", written))
    if first > 99:
        readings = [(first, second, third)]
    else:
        year = third if third > 99 else third + (2000 if third < 70 else 1900)
        readings = [(year, second, first), (year, first, second)]
    return tuple(Day(year, month, day) for year, month, day in readings if 0 < month <= 12 and 0 < day <= 31)


def _read_worded_dates(match: re.Match[str]) -> Iterator[Figure]:
    month = month_number(match["month"] or match["month_first"] or match["month_alone"])
    year = int(match["year"]) if match["year"] else None

    def figure(start: int, end: int, day: str | None, borrows: bool = False) -> Figure:
        days = (Day(year, month, int(day.rstrip("stndrh")) if day else None),)
        return Figure(start, end, "date", days=days, borrows=borrows)

    if match["from"]:
        yield figure(*match.span("from"), match["from"], borrows=True)
        yield figure(match.start("day"), match.end(), match["day"])
    elif match["until"]:
        yield figure(match.start(), match.end("day_after"), match["day_after"], borrows=True)
        yield figure(match.start("until"), match.end(), match["until"], borrows=True)
    else:
        yield figure(*match.span(), match["day"] or match["day_after"])


def _read_minutes(match: re.Match[str]) -> tuple[int, ...]:
    """Return the time's possible readings, in minutes after midnight."""
    hour, minute = int(match["hour"]), int(match["minute"] or 0)
    morning = hour % 12 * 60 + minute
    if hour > 12 or (not match["half"] and match["hour"].startswith("0")):
        return (hour % 24 * 60 + minute,)
    if match["half"]:
        return (morning + NOON * ("p" in match["half"].lower()),)
    return morning, morning + NOON
