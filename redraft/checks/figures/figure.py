"""Holds `Figure`, one amount, date, time or phone number in a text."""

from typing import Literal, NamedTuple

from redraft.checks.figures.parsing.units import Unit

Kind = Literal["amount", "date", "time", "phone"]
Hedge = Literal["about", "nearly", "over", "under"]


class Day(NamedTuple):
    """A date, as far as it was written."""

    year: int | None
    month: int | None = None
    day: int | None = None


class Figure(NamedTuple):
    """An amount, a date, a time or a phone number, with its place in a text."""

    start: int
    end: int
    kind: Kind
    values: tuple[float, ...] = ()
    """Its possible values, likeliest first. A time is in minutes after midnight."""
    days: tuple[Day, ...] = ()
    unit: Unit | None = None
    step: float = 1
    """The place value of the last digit written: 100,000 for "1.2 million"."""
    number: tuple[int, int] | None = None
    """Where an amount's number and scale word are, without its currency or unit."""
    hedge: Hedge | None = None
    hedge_start: int | None = None
    nouns: tuple[str, ...] = ()
    """The few words after it, which may say what it counts."""
    spelled: bool = False
    borrows: bool = False
    """Whether it takes a unit, scale or month from the other end of its range."""
    scale: float = 1
    """What its digits are multiplied by: a million for "1.2 million"."""
    in_name: bool = False
    """Whether it numbers a name, like the 11 in "Windows 11"."""
    incidental: bool = False
    """Whether it is no quantity, like a name's or a step's number. In a source it can support a draft."""
