"""Parses verdicts and scores as people write them. An ambiguous value becomes a question for the user."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from redraft.errors import RedraftError
from redraft.exchange.importing.columns.column_names import HIGHER_IS_WORSE, true_is_pass
from redraft.exchange.importing.mapping import Mapping, Scale, parse_scale, slug
from redraft.exchange.rows import RowError, quote_cell

_WORDS = {
    word: verdict
    for verdict, words in {
        "pass": "pass passed passes approve approved accept accepted acceptable ok okay good correct success",
        "fail": "fail failed fails failure reject rejected unacceptable bad incorrect wrong revise "
        "needs_work needs_revision needs_improvement not_ok not_approved",
        "unknown": "unknown unsure unclear uncertain undecided inconclusive ?",
    }.items()
    for word in words.split()
}
_TRUE = "true t yes y 1 wahr ja vrai oui verdadero sí si vero sim waar ✓ ✔ ✅ 👍"
_FALSE = "false f no n 0 falsch nein faux non falso não onwaar nee ✗ ✘ ❌ 👎"
_TRUTH = dict.fromkeys(_TRUE.split(), True) | dict.fromkeys(_FALSE.split(), False)
_BLANK = frozenset(("", "na", "n/a", "n.a.", "#n/a", "<na>", "null", "none", "\\n", "-", "–", "—"))
_NUMBER = r"([-+]?(?:\d{1,20}(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d{1,2})?)"
_SCORE = re.compile(rf"{_NUMBER}\s*(?:(%)|(?:/|out of|of)\s*{_NUMBER})?")
_OPPOSITE = {"pass": "fail", "fail": "pass"}


@dataclass
class Questions:
    """The ambiguities in a file that only a person can resolve."""

    truth: str | None = None
    """The column where true may mean either verdict."""
    scale: str | None = None
    """The column whose scale is not known."""
    words: list[str] = field(default_factory=list)

    def advice(self) -> list[str]:
        lines = []
        if self.truth:
            lines.append(f"Say what true means in {self.truth}: --verdict true=pass or --verdict true=fail.")
        if self.scale:
            lines.append(
                f"Give the worst and best value of {self.scale}, such as --scale 1-5 or --scale 0-100."
            )
        if self.words:
            lines.append(
                "Say what a word of your own means with --verdict WORD=pass, WORD=fail or WORD=unknown."
            )
        return lines


def _normalise_cell(value: Any) -> str:
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    return unicodedata.normalize("NFKC", text).replace("\ufe0f", "").replace("−", "-").strip().casefold()


def is_blank(value: Any) -> bool:
    """Return whether a cell is empty, or holds a placeholder such as NA.

    For verdicts and numbers only: a draft may well read NA.
    """
    return value is None or (isinstance(value, str) and _normalise_cell(value) in _BLANK)


def _normalise_word(value: Any) -> str:
    text = re.sub(r"^([01])[.,]0+$", r"\1", _normalise_cell(value))
    return text if text.startswith("-") else slug(text[:200]) or text


def parse_number(value: Any) -> tuple[float, Scale | None] | None:
    """Return the number in a score, with its scale if it is written as 7/10 or 70%. None if it has none."""
    if value is None or not (found := _SCORE.fullmatch(_normalise_cell(value))):
        return None
    best = found[3] or (found[2] and "100")
    return float(found[1].replace(",", ".")), (0.0, float(best.replace(",", "."))) if best else None


class ValueParser:
    """A parser for one file's verdicts and scores, which records the questions that they raise."""

    def __init__(self, mapping: Mapping) -> None:
        self.scale = mapping.scale
        self._scale_of = mapping.scale_of
        self.questions = Questions()
        self._custom_words = {_normalise_word(word): verdict for word, verdict in mapping.verdicts.items()}
        self._truth: dict[bool, str] = {}
        for word, verdict in self._custom_words.items():
            if word in _TRUTH:
                self._truth[_TRUTH[word]] = verdict
                if verdict in _OPPOSITE:
                    self._truth.setdefault(not _TRUTH[word], _OPPOSITE[verdict])
        self.fractions = 0
        """How many bare scores lay between 0 and 1. Where most do, a 7 is a slip and not another scale."""
        self._off_scale = 0

    @property
    def unsettled(self) -> bool:
        """Whether an open question affects the whole file.

        Rows that passed may then have been misread too, so leaving out the others is not enough.
        """
        return bool(self.questions.truth or (self.questions.scale and self._off_scale >= self.fractions))

    @contextmanager
    def without_questions(self) -> Iterator[None]:
        """Let values be tried, with no question recorded for those that cannot be read."""
        asked, self.questions = self.questions, Questions()
        try:
            yield
        finally:
            self.questions = asked

    def verdict(self, value: Any, column: str) -> str | None:
        word = _normalise_word(value)
        if word in self._custom_words:
            return self._custom_words[word]
        if is_blank(value):
            return None
        if word in _WORDS:
            return _WORDS[word]
        if word in _TRUTH:
            if _TRUTH[word] in self._truth:
                return self._truth[_TRUTH[word]]
            if true_is_pass(column):
                return "pass" if _TRUTH[word] else "fail"
            self.questions.truth = column
            raise RowError(f"{column}: {quote_cell(value)} could mean pass or fail")
        if str(value) not in self.questions.words and len(self.questions.words) < 12:
            self.questions.words.append(str(value))
        raise RowError(f"{column}: {quote_cell(value)} is not a word for 'pass', 'fail' or 'unknown'")

    def score(self, value: Any, column: str, known: Scale | None = None) -> float | None:
        """Return the score from 0 to 1. `known` is its scale, where that has been settled."""
        if is_blank(value):
            return None
        if _normalise_cell(value) == "nan":
            raise RowError(f"{column}: is NaN. Leave a missing value empty")
        if not (found := parse_number(value)):
            dated = ". A spreadsheet may have made a date of it" if re.match(r"\d{4}-", str(value)) else ""
            raise RowError(f"{column}: {quote_cell(value)} is not a score. Write 0.7, 7/10 or 70%{dated}")
        number, written = found
        scale = written or known or self._scale_of(column) or self.scale or scale_from_header(column)
        scale = scale or self._default_scale(number, column)
        worst, best = scale
        if worst == best or not min(scale) <= number <= max(scale):
            raise RowError(
                f"{column}: {quote_cell(value)} is outside {worst:g} to {best:g}. Correct it, or the scale"
            )
        return number if scale == (0, 1) else abs(round((number - worst) / (best - worst), 10))

    def _default_scale(self, number: float, column: str) -> Scale:
        """Return the scale 0 to 1 if a bare score fits it, or else record the question and raise."""
        higher_is_worse = HIGHER_IS_WORSE.search(column.casefold())
        if 0 <= number <= 1 and not higher_is_worse:
            self.fractions += 0 < number < 1
            return 0.0, 1.0
        self.questions.scale = column
        self._off_scale += 1
        if higher_is_worse:
            raise RowError(f"{column}: more may mean worse here. If so, its scale runs downward, as in 1-0")
        bound = "less than or equal to 1" if number > 1 else "greater than or equal to 0"
        raise RowError(f"{column}: Input should be {bound}, unless a scale is given; it is {number:g}")


def scale_from_header(column: str) -> Scale | None:
    """Return the scale in a header such as `Score (1-5)`, `Score (out of 10)` or `Score %`."""
    if "%" in column:
        return 0.0, 100.0
    if found := re.search(r"[(\[](?:/|out of)\s*([1-9]\d{0,8})[)\]]", column):
        return 0.0, float(found[1])
    if (found := re.search(r"[(\[](.*)[)\]]", column)) and not HIGHER_IS_WORSE.search(column.casefold()):
        with suppress(RedraftError):
            return parse_scale(found[1])
    return None
