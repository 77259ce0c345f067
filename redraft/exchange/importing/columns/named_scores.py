"""Turns a file's named scores into criteria, and finds the critic's score and verdict and people's labels.

What a name's values mean is settled only when the whole file has been read: a 1 on a scale of 1 to 5 looks
like full marks until a 4 turns up.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, NamedTuple

from redraft.exchange.importing.chats_and_traces.messages import first_of
from redraft.exchange.importing.columns.column_names import HIGHER_IS_WORSE, field_of, true_is_pass
from redraft.exchange.importing.columns.value_parsing import (
    ValueParser,
    is_blank,
    parse_number,
    scale_from_header,
)
from redraft.exchange.importing.mapping import Mapping, Scale, slug
from redraft.exchange.rows import Data, RowError

NAMED = "named_scores"
"""The key under which a round holds its `NamedScores` until they are settled."""
_MOST_WORDS = 20


class NamedScore(NamedTuple):
    name: str
    value: float | bool | str | None
    note: str | None = None
    verdict: str | None = None
    """The verdict that the tool itself drew from the value."""
    scale: Scale | None = None
    """The scale, where the tool states it."""
    reviewer: str | None = None
    """The person who gave it, if one did."""


class NamedScores(tuple[NamedScore, ...]):
    """The scores of one draft. No file can hold this type, so it is never taken for a user's own field."""


def read_scores(scores: Data) -> NamedScores:
    """Return the scores of an object, in which each is a value, or an object with its value and reason."""
    found = []
    for name, each in scores.items():
        value = first_of(each, "score", "value", "rating") if isinstance(each, dict) else each
        passed = first_of(each, "pass", "passed", "success", "verdict")
        verdict = {"true": "pass", "pass": "pass", "false": "fail", "fail": "fail"}.get(str(passed).lower())
        note = first_of(each, "reason", "reasoning", "explanation", "comment")
        found.append(NamedScore(name, as_value(value), note and str(note), verdict))
    return NamedScores(found)


def as_value(value: Any) -> float | bool | str | None:
    return value if value is None or isinstance(value, str | int | float) else str(value)


@dataclass
class _Values:
    """What was seen under one name."""

    low: float | None = None
    high: float | None = None
    """The range of the numbers that came with no scale."""
    has_numbers: bool = False
    is_binary: bool = True
    has_verdicts: bool = False
    words: set[str] = field(default_factory=set)

    def add(self, score: NamedScore) -> None:
        self.has_verdicts |= score.verdict is not None
        if is_blank(score.value):
            return
        if (read := parse_number(score.value)) is None:
            self.words |= {str(score.value)[:200]} if len(self.words) <= _MOST_WORDS else set()
            return
        (number, own_scale), self.has_numbers = read, True
        self.is_binary &= number in (0, 1) and not own_scale
        if not (own_scale or score.scale):
            self.low = number if self.low is None else min(self.low, number)
            self.high = number if self.high is None else max(self.high, number)

    def fit(self, scale: Scale) -> bool:
        return self.low is None or self.high is None or min(scale) <= self.low <= self.high <= max(scale)


class ScoreBook:
    """One file's named scores: `observe` them all, `settle` what they mean, then `apply` them."""

    def __init__(self, mapping: Mapping, meanings: ValueParser) -> None:
        self._mapping, self._meanings = mapping, meanings
        # What true means was said of the verdict, and need not hold for a criterion.
        self._plain = ValueParser(Mapping())
        self._critic: dict[str, _Values] = defaultdict(_Values)
        self._people: dict[str, _Values] = defaultdict(_Values)
        self._scales: dict[str, Scale] = {}
        self._verdicts: set[str] = set()
        self.chosen: dict[str, str] = {}
        """The names that give the `score`, the `verdict` and the `label`."""
        self.criteria: list[str] = []
        self.unscaled: list[str] = []
        self.notes: list[str] = []

    @property
    def names(self) -> list[str]:
        return list(self._critic | self._people)

    def describe(self, name: str) -> str:
        """Return a criterion's name, with the scale that its bare numbers were read on."""
        is_assumed = name in self._scales and self._critic[name].low is not None
        return "{} ({:g} to {:g})".format(name[:40], *self._scales[name]) if is_assumed else name

    def observe(self, scores: Iterable[NamedScore]) -> None:
        for each in scores:
            (self._people if each.reviewer else self._critic)[each.name].add(each)

    def settle(self, taken: Collection[str]) -> None:
        """Decide what each name means. `taken` holds the fields that columns give already."""
        wanted = {role: self._mapping.columns.get(role) for role in ("score", "verdict", "label")}
        for role, given in wanted.items():
            alike = (name for name in self.names if given and slug(name) == slug(given[0]))
            if role not in taken and (name := next(alike, None)):
                self.chosen[role] = name
        own = {name: each for name, each in self._critic.items() if name != self.chosen.get("label")}
        numeric = [name for name, each in own.items() if each.has_numbers and not self._is_flag(name, each)]
        for name in numeric:
            is_only = "score" not in taken and (len(numeric) == 1 or field_of(name) == ("score", None))
            is_overall = name == self.chosen["score"] if "score" in self.chosen else is_only
            if scale := self._find_scale(name, own[name], is_overall):
                self._scales[name] = scale
        self._verdicts = {
            name for name, each in own.items() if name not in numeric and _is_read(each, name, self._plain)
        }
        judging = [
            name for name, each in own.items() if name not in numeric and _is_read(each, name, self._meanings)
        ]
        candidates = {
            "score": list(self._scales),
            "verdict": [*judging, *(name for name in numeric if own[name].has_verdicts)],
            "label": [name for name, each in self._people.items() if each.words or self._is_flag(name, each)],
        }
        for role, names in candidates.items():
            rivals = numeric if role == "score" else names
            clear = [
                name for name in names if field_of(name) == ("verdict" if role == "label" else role, None)
            ]
            if wanted[role] is not None or role in taken or not names:
                continue
            if len(clear or rivals) == 1:
                self.chosen[role] = (clear or names)[0]
            else:
                self.notes.append(
                    f"The {role} could be {' or '.join(rivals[:12])}. None was taken. "
                    f"Choose one with --map {role}=NAME, in a new batch if this one is stored."
                )
        readable = (
            name
            for name, each in own.items()
            if name in self._scales.keys() | self._verdicts or each.has_verdicts
        )
        self.criteria = [name for name in readable if name not in self.chosen.values() or not field_of(name)]
        self._note_unread(own, numeric)

    def _is_flag(self, name: str, values: _Values) -> bool:
        """Return whether the name's numbers are only true and false, as under `passed`."""
        is_chosen = name in (self.chosen.get("verdict"), self.chosen.get("label")) and not values.has_verdicts
        return (
            values.has_numbers
            and values.is_binary
            and (true_is_pass(name) or is_chosen)
            and not values.has_verdicts
        )

    def _find_scale(self, name: str, values: _Values, is_overall: bool) -> Scale | None:
        general, is_worse = self._mapping.scale, HIGHER_IS_WORSE.search(name.casefold())
        if stated := self._mapping.scale_of(name) or (is_overall and general) or scale_from_header(name):
            return stated
        if values.low is None or (values.fit((0, 1)) and not is_worse):
            return 0.0, 1.0
        return (
            general if general and general[0] < general[1] and values.fit(general) and not is_worse else None
        )

    def _note_unread(self, own: dict[str, _Values], numeric: Sequence[str]) -> None:
        self.unscaled = [
            name for name in numeric if name not in self._scales and name != self.chosen.get("score")
        ]
        for name in self.unscaled[:12]:
            low, high = own[name].low or 0, own[name].high or 0
            why, example = (
                ("more may mean worse", f"{max(high, 1):g}-0")
                if HIGHER_IS_WORSE.search(name.casefold())
                else (f"its values run from {low:g} to {high:g}", f"{min(low, 1):g}-{max(high, 5):g}")
            )
            self.notes.append(f"{name} has no known scale: {why}. Give one, as in --scale {name}={example}.")
        used = {*self.criteria, *self.chosen.values(), *self.unscaled}
        if unread := [name for name in self.names if name not in used]:
            self.notes.append(
                f"Not read as a score, a verdict or a label, and kept in meta: {', '.join(unread[:12])}."
            )

    def apply(self, scores: Sequence[NamedScore], round_: Data) -> Data:
        """Return the round with its criteria, score, verdict and labels."""
        round_, by_name = dict(round_), defaultdict(list)
        for each in scores:
            # An export that does not say who scored leaves it to the mapping.
            if each.name == self.chosen.get("label") and (each.reviewer or each.name not in self._people):
                if (verdict := self._meanings.verdict(each.value, each.name)) in ("pass", "fail"):
                    label = {"reviewer": each.reviewer, "verdict": verdict, "note": each.note}
                    round_["labels"] = [*round_.get("labels", ()), label]
            elif not each.reviewer:
                by_name[each.name].append(each)
        for role in ("score", "verdict"):
            given = by_name.get(self.chosen.get(role, ""), [])
            if given and (role not in round_ or role in self._mapping.columns):
                round_ |= {"score": self._mean(given)} if role == "score" else _agree(given, self._meanings)
            for note in (each.note for each in given if each.note):
                if note not in (critique := round_.get("critique") or ""):
                    round_["critique"] = f"{critique}\n\n{note}" if critique else note
        criteria = (self._criterion(name, by_name[name], round_) for name in self.criteria if name in by_name)
        if found := [each for each in criteria if each]:
            round_["criteria"] = [*round_.get("criteria", ()), *found]
        return round_

    def _mean(self, given: Sequence[NamedScore]) -> float | None:
        scale = self._scales.get(given[0].name)
        numbers = (
            self._meanings.score(each.value, each.name, self._own_scale(each) or scale) for each in given
        )
        return fmean(known) if (known := [each for each in numbers if each is not None]) else None

    def _own_scale(self, score: NamedScore) -> Scale | None:
        return self._mapping.scale_of(score.name) or score.scale

    def _criterion(self, name: str, given: Sequence[NamedScore], round_: Data) -> Data | None:
        numbers = [each for each in given if name in self._scales and parse_number(each.value)]
        judged = given if name in self._verdicts else [each for each in given if each.verdict]
        verdict, score = _agree(judged, self._plain).get("verdict"), self._mean(numbers) if numbers else None
        notes = dict.fromkeys(
            each.note for each in given if each.note and each.note not in (round_.get("critique") or "")
        )
        if verdict is None and score is None and not notes:
            return None
        scale = numbers and (
            (parse_number(numbers[0].value) or (0, None))[1]
            or self._own_scale(numbers[0])
            or self._scales[name]
        )
        result = {
            "criterion": name,
            "verdict": verdict or "unknown",
            "score": score,
            "note": "\n\n".join(notes) or None,
        }
        return result | {"scale": scale or None}


def _is_read(values: _Values, name: str, parser: ValueParser) -> bool:
    """Return whether all of the name's values are verdicts that the parser knows."""
    with suppress(RowError), parser.without_questions():
        known = [parser.verdict(word, name) for word in (*values.words, *["1"] * values.has_numbers)]
        return any(known) or values.has_verdicts
    return values.has_verdicts


def _agree(given: Sequence[NamedScore], parser: ValueParser) -> Data:
    """Return the verdict that the scores give, which is unknown if they disagree."""
    verdicts = {each.verdict or parser.verdict(each.value, each.name) for each in given} - {None}
    if len(verdicts) > 1:
        return {"verdict": "unknown", "reason": f"Its scores for {given[0].name} disagree."}
    return {"verdict": verdicts.pop()} if verdicts else {}
