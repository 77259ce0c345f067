"""Checks a draft's opening hours against a record that is keyed by weekday.

It runs only if a rubric asks for it.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from redraft.checks.figures.parsing.dates import WEEKDAYS, find_times
from redraft.checks.flaw import MOST_FINDINGS, Flaw
from redraft.evidence.claims import find_claims
from redraft.evidence.parsing import Sentence, parse_text
from redraft.evidence.source_index import SourceIndex, SourceSentence, index_sources
from redraft.records import Finding, Task

_NUMBERS = {name: at for at, day in enumerate(WEEKDAYS) for name in (day.lower(), day[:3].lower())}
_DAY = rf"(?:{'|'.join(WEEKDAYS)})s?"
_TO = r"(?: ?[-–—] ?| (?:to|through|thru|until|till) )"
_ITEM = re.compile(
    rf"\b(?:(?P<first>{_DAY})(?:{_TO}(?P<last>{_DAY}))?|(?P<weekdays>weekdays?)|(?P<weekend>weekends?)"
    r"|(?:seven|7) days (?:a|per|of the) week|every ?day|daily)\b",
    re.IGNORECASE,
)
_LISTED = re.compile(r",? (?:and |& |or )?(?:on )?")
_RANGE = re.compile(rf"{_TO}| and ")
_ABOUT_HOURS = re.compile(r"\b(?:open|opens|hours|operates?|operating|closed?|closes)\b", re.IGNORECASE)
_CLOSED = re.compile(r"\b(?:closed|except(?: for)?|not open) (?:on )?$", re.IGNORECASE)
_CLOSED_AFTER = re.compile(r"(?::| is| are|,? when \w+ (?:is|are))? closed", re.IGNORECASE)
_HEDGED = re.compile(
    r"\b(?:except|vary\w*|varies|extended|most|some|depending|ranging|earli|later|longer|shorter)", re.I
)


class _Days(NamedTuple):
    start: int
    end: int
    days: frozenset[int]


class _Hours(NamedTuple):
    """A range of times. Each end has its possible readings, in minutes after midnight."""

    start: int
    end: int
    opens: tuple[float, ...]
    closes: tuple[float, ...]


class _Entry(NamedTuple):
    hours: list[_Hours]
    """The day's opening hours; empty if it is closed."""
    line: SourceSentence


def check(task: Task, draft: str) -> list[Finding]:
    """Find the days and hours that differ from the record's."""
    index, parsed = index_sources(task), parse_text(draft)
    flaws = (
        flaw
        for claim in find_claims(draft)
        for flaw in _find_wrong_hours(claim.sentence, _read_timetable(index))
    )
    return [flaw.finding("opening_hours", parsed, index) for flaw in islice(flaws, MOST_FINDINGS)]


def applies(task: Task, draft: str) -> bool:
    """Return whether the sources hold just one timetable."""
    return bool(_read_timetable(index_sources(task)))


def _find_wrong_hours(sentence: Sentence, week: dict[int, _Entry]) -> Iterator[Flaw]:
    text = sentence.text
    if not week or not (named := _find_days(text)):
        return
    ranges = _find_time_ranges(text)
    if not _ABOUT_HOURS.search(text) and not (ranges and named[0].start < 4):
        return
    shut = [each for each in named if _is_closed(text, each)]
    opened = [each for each in named if each not in shut]
    # The more particular mention wins: "daily from 9 to 5, and Sunday from 10 to 4".
    claims = {day: each for each in sorted(named, key=lambda each: -len(each.days)) for day in each.days}
    for each in named:
        given = _find_hours_for(each, opened, ranges) if each in opened else None
        for day in sorted(day for day in each.days if claims[day] == each):
            if problem := _describe_mismatch(week, day, each in shut, given):
                start, end = min(each.start, (given or each).start), max(each.end, (given or each).end)
                line = (week.get(day) or next(iter(week.values()))).line
                span = sentence.start + start, sentence.start + end
                sure = not _HEDGED.search(text) and len(ranges) in (0, len(opened))
                yield Flaw(
                    "hours",
                    "contradicted" if sure else "doubt",
                    span,
                    problem,
                    "Give the days and hours that the record has.",
                    line,
                )
                break


def _describe_mismatch(week: dict[int, _Entry], day: int, is_shut: bool, given: _Hours | None) -> str | None:
    """Return how the draft differs from the record on one day, or None if it does not."""
    name, recorded = WEEKDAYS[day], week[day].hours if day in week else []
    # Midnight to midnight is written both for a day off and for one that never ends.
    if any(each.opens == each.closes for each in recorded):
        return None
    if is_shut:
        return f"The record has opening hours for {name}." if recorded else None
    if not recorded:
        return f"The record has no opening hours for {name}."
    if given is None or (
        any(each.opens[0] in given.opens or set(each.opens) <= set(given.opens) for each in recorded)
        and any(each.closes[0] in given.closes for each in recorded)
    ):
        return None
    listed = " and ".join(
        f"{_format_time(each.opens[0])} to {_format_time(each.closes[0])}" for each in recorded
    )
    return f"The record's hours for {name} are {listed}."


def _format_time(minutes: float) -> str:
    return "{:02}:{:02}".format(*divmod(int(minutes), 60))


def _is_closed(text: str, days: _Days) -> bool:
    return bool(
        _CLOSED.search(text, max(0, days.start - 20), days.start) or _CLOSED_AFTER.match(text, days.end)
    )


def _find_hours_for(days: _Days, opened: list[_Days], ranges: list[_Hours]) -> _Hours | None:
    """Return the times that go with the days: in order if there are as many of each, or the only ones."""
    if len(opened) == len(ranges):
        return ranges[opened.index(days)]
    particular = [each for each in opened if len(each.days) < 7]
    return ranges[particular.index(days)] if days in particular and len(particular) == len(ranges) else None


def _find_days(text: str) -> list[_Days]:
    found: list[_Days] = []
    for match in _ITEM.finditer(text):
        days = range(5) if match["weekdays"] else range(5, 7) if match["weekend"] else range(7)
        if match["first"]:
            first, last = (
                _NUMBERS.get(each[:3].lower(), 0)
                for each in (match["first"], match["last"] or match["first"])
            )
            days = range(first, first + (last - first) % 7 + 1)
        item = _Days(*match.span(), frozenset(day % 7 for day in days))
        if found and len(found[-1].days) < 7 and _LISTED.fullmatch(text, found[-1].end, item.start):
            item = _Days(found[-1].start, item.end, found.pop().days | item.days)
        found.append(item)
    return found


def _find_time_ranges(text: str) -> list[_Hours]:
    return [
        _Hours(one.start, other.end, one.values, other.values)
        for one, other in pairwise(find_times(text))
        if _RANGE.fullmatch(text, one.end, other.start)
    ]


@lru_cache(maxsize=8)
def _read_timetable(index: SourceIndex) -> dict[int, _Entry]:
    """Return the sources' hours by weekday, or nothing unless they hold just one readable timetable."""
    week = {}
    for line in index.lines:
        field = line.sentence.field
        if not (field and field.keys) or (day := _NUMBERS.get(field.keys[-1].lower())) is None:
            continue
        written = str(field.value or "closed")[:100]
        ranges = _find_time_ranges(written)
        if day in week or not (ranges or written.lower() == "closed"):
            return {}
        # Unless it says am or pm, a record keeps the 24-hour clock: 12:00 is noon.
        ranges = [
            each._replace(opens=_resolve_time(each.opens), closes=_resolve_time(each.closes, each.opens))
            for each in ranges
        ]
        week[day] = _Entry(ranges, line)
    return week


def _resolve_time(readings: tuple[float, ...], opens: tuple[float, ...] = ()) -> tuple[float, ...]:
    """Return the one reading that a record means by a time that has no am or pm."""
    if len(readings) == 1:
        return readings
    # "9:00-5:00" closes in the afternoon, and "18:00-2:00" at night.
    is_afternoon = readings[0] < 60 or (len(opens) > 1 and 3 * 60 <= readings[0] <= opens[0])
    return (readings[is_afternoon],)
