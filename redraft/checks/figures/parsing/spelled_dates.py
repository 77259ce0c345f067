"""Reads dates and times that are spelled out: "the fourth of March" and "half past seven"."""

import re
from collections.abc import Iterator

from redraft.checks.figures.figure import Day, Figure
from redraft.checks.figures.parsing.dates import MONTH, NOON, YEAR, month_number
from redraft.checks.figures.parsing.numerals import ORDINALS, parse_spelled_number

_NTH = rf"(?i:(?:(?:twenty|thirty)[- ])?(?:{'|'.join(ORDINALS)})|thirtieth)"
_DATE = re.compile(
    rf"\b(?:(?:[Tt]he )?(?P<day>{_NTH}) of (?P<month>{MONTH})"
    # In "by March second doses were due", the ordinal is no day.
    rf"|(?P<month_first>{MONTH}) (?:the )?(?P<day_after>{_NTH})(?=[.,;)]|$| (?:at|in|and|when)\b| {YEAR})"
    rf")(?:,? (?P<year>{YEAR}))?"
)
_HOUR = r"(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
_TIME = re.compile(
    r"\b(?:(?:(?P<past>half|(?:a )?quarter|five|ten|twenty(?:-five)?)[- ]past"
    # Sales also rise "by a quarter to 12".
    r"|(?:(?<=\bat )|(?<=\buntil ))(?P<to>(?:a )?quarter) to)"
    rf"[- ](?P<hour>{_HOUR}|1[0-2]|[1-9])\b(?![.,:]\d)|(?P<full>{_HOUR})(?= o['’]clock| [ap]\.?m\b))"
    r"(?: o['’]clock)?(?: ?(?P<half>[ap])(?:m|\.m)\b)?",
    re.IGNORECASE,
)
# Few texts spell out a date or a time, and these rule the rest out several times as quickly.
_DATE_HINT = re.compile(r" of [JFMASOND]|[JFMASOND][a-z]++ (?:the )?+(?:fi|se|thi|fou|si|ei|ni|te|el|tw)")
_TIME_HINT = re.compile(r" (?:past|quarter|o['’]clock|(?<=[a-z] )[ap]\.?m\b)|-past")


def find_spelled_dates(text: str) -> Iterator[Figure]:
    for match in _DATE.finditer(text) if _DATE_HINT.search(text) else ():
        *tens, last = re.split("[- ]", (match["day"] or match["day_after"]).lower())
        day = int(parse_spelled_number("".join(tens))) + ORDINALS.get(last, 30)
        year = int(match["year"]) if match["year"] else None
        month = month_number(match["month"] or match["month_first"])
        yield Figure(*match.span(), "date", days=(Day(year, month, day),))


def find_spelled_times(text: str) -> Iterator[Figure]:
    for match in _TIME.finditer(text) if _TIME_HINT.search(text.lower()) else ():
        written = match["hour"] or match["full"]
        hour = int(written if written.isdigit() else parse_spelled_number(written))
        morning = hour % 12 * 60 + _minutes_past_hour(match)
        halves = (match["half"].lower() == "p",) if match["half"] else (False, True)
        readings = tuple((morning + NOON * each) % (2 * NOON) for each in halves)
        yield Figure(*match.span(), "time", readings, spelled=True)


def _minutes_past_hour(match: re.Match[str]) -> int:
    if match["to"]:
        return -15
    past = (match["past"] or "").lower()
    return 30 if past == "half" else 15 if past.endswith("quarter") else int(parse_spelled_number(past))
