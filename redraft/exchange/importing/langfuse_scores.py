"""Decides which of Langfuse's named scores is the critic's score, its verdict, or a person's label."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from statistics import fmean
from typing import NamedTuple

from redraft.exchange.importing.column_layout import decode_json_cell
from redraft.exchange.importing.column_names import field_of, true_is_pass
from redraft.exchange.importing.mapping import Mapping, slug
from redraft.exchange.importing.value_parsing import ValueParser
from redraft.exchange.rows import Data, RowError

_OTHER_LISTS = "tags trace_tags comments input output metadata observations scores tool_calls tool_call_names"


class LangfuseScore(NamedTuple):
    name: str
    value: float | str
    kind: str
    """`score`, `verdict` or `text`."""
    observation: str | None
    comment: str | None = None
    reviewer: str | None = None
    """The person who gave it, if one did."""


def score_of(data: Data) -> LangfuseScore:
    name, stated = str(data.get("name")), str(data.get("data_type") or "NUMERIC").upper()
    value: float | str = str(data.get("string_value") or data.get("value"))
    if stated in ("NUMERIC", "BOOLEAN"):
        with suppress(ValueError):
            value = float(str(data.get("value")))
    kind = {"NUMERIC": _kind(name, value), "BOOLEAN": "verdict", "CATEGORICAL": "verdict"}.get(stated, "text")
    by_person = str(data.get("source")).upper() == "ANNOTATION"
    reviewer = str(data.get("author_user_id") or "Langfuse annotation") if by_person else None
    observation, comment = (
        str(data[key]) if data.get(key) else None for key in ("observation_id", "comment")
    )
    return LangfuseScore(name, value, kind, observation, comment, reviewer)


def inline_scores(row: Data, observation: str | None) -> Iterator[LangfuseScore]:
    """Yield the scores in a table's export, where each score's name is a column with a list of values."""
    for name, cell in row.items():
        if slug(name) not in _OTHER_LISTS.split() and isinstance(values := decode_json_cell(cell), list):
            for value in values:
                if isinstance(value, str | int | float):
                    yield LangfuseScore(name, value, _kind(name, value), observation)


def _kind(name: str, value: float | str) -> str:
    return "verdict" if isinstance(value, str) or (true_is_pass(name) and value in (0, 1)) else "score"


class ScoreNames:
    """The names of the scores that are read as the critic's score, its verdict and people's labels."""

    def __init__(self, scores: Iterable[LangfuseScore], mapping: Mapping, meanings: ValueParser) -> None:
        self._meanings = meanings
        self.chosen = {
            role: given[0] for role in ("score", "verdict", "label") if (given := mapping.columns.get(role))
        }
        self.fault: RowError | None = None
        free = [score for score in scores if score.name not in self.chosen.values()]
        for role in ("score", "verdict", "label"):
            kind, by_person = ("verdict", True) if role == "label" else (role, False)
            names = sorted(
                {each.name for each in free if each.kind == kind and bool(each.reviewer) == by_person}
            )
            clear = [name for name in names if field_of(name) == (kind, None)] or names
            if role in mapping.columns or not clear:
                continue
            if len(clear) == 1:
                self.chosen[role] = clear[0]
            else:
                choose = f"Choose with --map {role}=NAME, or none with --map {role}="
                self.fault = self.fault or RowError(f"{role}: could be {' or '.join(clear)}. {choose}")
        # An export that does not say who scored leaves it to the mapping.
        self._labels_named = bool(mapping.columns.get("label"))

    def apply(self, scores: Sequence[LangfuseScore], round_: Data) -> None:
        """Set the round's score, verdict and labels. Every score is also kept in meta, chosen or not."""
        numbers, verdicts = [], set()
        for score in scores:
            round_["meta"].setdefault("scores", {}).setdefault(score.name, []).append(score.value)
            if score.name == self.chosen.get("label") and (score.reviewer or self._labels_named):
                verdict = self._meanings.verdict(score.value, score.name)
                if verdict in ("pass", "fail"):
                    label = {"reviewer": score.reviewer, "verdict": verdict, "note": score.comment}
                    round_.setdefault("labels", []).append(label)
            elif not score.reviewer and score.name in (self.chosen.get("score"), self.chosen.get("verdict")):
                if score.name == self.chosen.get("score"):
                    numbers.append(self._meanings.score(score.value, score.name))
                if score.name == self.chosen.get("verdict"):
                    verdicts.add(self._meanings.verdict(score.value, score.name))
                if score.comment and score.comment not in (round_.get("critique") or ""):
                    round_["critique"] = "\n\n".join(filter(None, (round_.get("critique"), score.comment)))
        if known := [number for number in numbers if number is not None]:
            round_["score"] = fmean(known)
        if len(verdicts := verdicts - {None}) > 1:
            round_ |= {"verdict": "unknown", "reason": "Its scores in Langfuse disagree."}
        elif verdicts:
            round_["verdict"] = verdicts.pop()
