"""Asks a model which of two drafts is better, once in each order."""

from functools import partial
from typing import Literal

from pydantic import BaseModel

from redraft.critics.json_request import RepairFailed, ask_for_json, raw_reply_of
from redraft.critics.reply_schema import choice_schema, parse_reply
from redraft.models import Ask, ChatModel, Request
from redraft.models.prompting import build_conversation, task_sections
from redraft.records import Rubric, Task
from redraft.records.assessment import Pick, Side

_SCHEMA = choice_schema("better", ["a", "b", "tie"])


class _Choice(BaseModel):
    reason: str | None = None
    better: Literal["a", "b", "tie"]


class PairwiseJudge:
    def __init__(self, rubric: Rubric, model: ChatModel) -> None:
        self._criteria = "\n".join(criterion.question for criterion in rubric.criteria)
        self._model = model

    def compare(self, task: Task, old: str, new: str, ask: Ask) -> tuple[Pick, Pick]:
        """Return the judge's pick with the old draft shown first, and then with the new one first.

        The judge is never told which is the revision. A call that fails raises `ModelError`.
        """
        return self._pick(task, {"old": old, "new": new}, ask), self._pick(
            task, {"new": new, "old": old}, ask
        )

    def _pick(self, task: Task, drafts: dict[Side, str], ask: Ask) -> Pick:
        first, second = drafts
        sections = [
            *task_sections(task),
            ("criteria", self._criteria),
            ("draft a", drafts[first]),
            ("draft b", drafts[second]),
        ]
        messages = build_conversation("judge", sections)
        request = Request(role="judge", messages=messages, reply_schema=_SCHEMA, temperature=0)
        parse = partial(parse_reply, _Choice, data=[text for _, text in sections])
        try:
            choice = ask_for_json(self._model, request, parse, ask)
        except RepairFailed as error:
            return Pick(first=first, winner="unknown", note=str(error), raw_reply=raw_reply_of(error))
        winner = "tie" if choice.better == "tie" else first if choice.better == "a" else second
        return Pick.model_validate({"first": first, "winner": winner, "note": choice.reason})
