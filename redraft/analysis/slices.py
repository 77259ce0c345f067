"""Divides runs by an imported field, or by the week of their time, and measures each slice."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from redraft.analysis.critic.labels import LabelledDraft, agreement_rate
from redraft.analysis.statistics.intervals import Rate, group_of, rate
from redraft.records import RunFacts

WEEK = "week"
"""The name under which `time` is offered, unless a field has it."""
MISSING = "(none)"
SMALL = 20
"""A rate of fewer drafts than this is marked: its interval is some 40 points wide."""
MAX_SLICES = 30
_MOST_NUMBERS = 12
_RANGE = " to "


class Slice(NamedTuple):
    value: str
    runs: int
    passed: Rate
    """The share of final drafts that the critic passed."""
    people: Rate
    """The share of labelled drafts that people passed."""
    agreement: Rate
    model_labelled: int


def value_of(run: RunFacts, field: str) -> str:
    """Return the run's value of a field. Its week is the date of its Monday."""
    if (found := next((value for name, value in run.fields if name == field), None)) is not None:
        return found
    if field == WEEK and run.time:
        day = date.fromisoformat(run.time[:10])
        return (day - timedelta(day.weekday())).isoformat()
    return MISSING


def is_in_slice(run: RunFacts, field: str, wanted: str) -> bool:
    """Return whether the run has that value or, where `wanted` is a range of numbers, one within it."""
    if (value := value_of(run, field)) == wanted:
        return True
    low, _, high = wanted.partition(_RANGE)
    least, number, most = map(_as_number, (low, value, high))
    return least is not None and number is not None and most is not None and least <= number <= most


def _as_number(text: str) -> float | None:
    try:
        return number if math.isfinite(number := float(text)) else None
    except ValueError:
        return None


def list_fields(runs: Iterable[RunFacts]) -> list[str]:
    """Return the fields that tell some runs from others, those with the fewest values first."""
    values: dict[str, set[str]] = defaultdict(set)
    counts, total, has_time = Counter[str](), 0, False
    for fields, count in Counter((run.fields, bool(run.time)) for run in runs).items():
        total, has_time = total + count, has_time or fields[1]
        for name, value in fields[0]:
            values[name].add(value)
            counts[name] += count
    varied = [name for name, own in values.items() if len(own) > 1 or counts[name] < total]
    return list(
        dict.fromkeys(
            [*sorted(varied, key=lambda name: (len(values[name]) < 2, len(values[name]))), *[WEEK] * has_time]
        )
    )


def divide(runs: Iterable[RunFacts], field: str) -> dict[str, list[RunFacts]]:
    """Return the runs of each slice: weeks in order, many numbers in quarters, and else the largest first."""
    by_value: dict[str, list[RunFacts]] = defaultdict(list)
    for run in runs:
        by_value[value_of(run, field)].append(run)
    missing = {MISSING: found} if (found := by_value.pop(MISSING, None)) else {}
    if not all(_as_number(each) is not None for each in by_value):
        order: Callable[[str], object] = (
            str if field == WEEK else lambda value: (-len(by_value[value]), value)
        )
        return {value: by_value[value] for value in sorted(by_value, key=order)} | missing  # type: ignore[arg-type]
    ordered = sorted(by_value, key=float)
    if len(ordered) <= _MOST_NUMBERS:
        return {value: by_value[value] for value in ordered} | missing
    quarters: dict[int, list[str]] = defaultdict(list)
    total, below, quarter_of = sum(map(len, by_value.values())), 0, dict[float, int]()
    for value in ordered:
        quarters[quarter_of.setdefault(float(value), 4 * below // total)].append(value)
        below += len(by_value[value])
    named = {own[0] if len(own) == 1 else f"{own[0]}{_RANGE}{own[-1]}": own for own in quarters.values()}
    return {name: [run for value in own for run in by_value[value]] for name, own in named.items()} | missing


def measure_slices(
    runs: Sequence[RunFacts], labelled: Iterable[LabelledDraft], field: str
) -> tuple[list[Slice], int]:
    """Return the slices that are shown, and how many more there are. Of weeks, the latest are shown."""
    divided = list(divide(runs, field).items())
    shown = divided[-MAX_SLICES:] if field == WEEK else divided[:MAX_SLICES]
    drafts: dict[tuple[str, str], list[LabelledDraft]] = defaultdict(list)
    for each in labelled:
        drafts[each.run.batch, each.run.id].append(each)
    slices = []
    for value, own in shown:
        judged = [each for run in own for each in drafts.get((run.batch, run.id), ())]
        passed = rate((group_of(run), _is_pass(run.final.verdict if run.final else None)) for run in own)
        people = rate((group_of(each.run), _is_pass(each.human)) for each in judged)
        slices.append(
            Slice(
                value,
                len(own),
                passed,
                people,
                agreement_rate(judged),
                sum(each.model_labelled for each in judged),
            )
        )
    return slices, len(divided) - len(shown)


def _is_pass(verdict: str | None) -> bool | None:
    return verdict == "pass" if verdict in ("pass", "fail") else None
