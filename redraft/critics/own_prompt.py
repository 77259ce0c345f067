"""Judges a draft with a prompt that the user wrote."""

import re
from typing import Literal

from pydantic import BaseModel, field_validator

from redraft.critics.json_request import ask_for_json, raw_reply_of
from redraft.critics.reply_schema import UnusableReply, parse_reply
from redraft.errors import RedraftError
from redraft.models import ChatMessage, ChatModel, ModelError, Request
from redraft.models.prompting import describe_context, load_prompt
from redraft.models.protocol import ask_directly
from redraft.models.schemas import object_of, one_of
from redraft.records import Assessment, Task
from redraft.records.critics import MAX_PROMPT

PLACEHOLDER = re.compile(r"\{\{ ?(task|sources|context|draft) ?\}\}|\{(task|sources|context|draft)\}")
_SCHEMA = object_of(
    reasoning={"type": "string"}, verdict=one_of(["pass", "fail", "unknown"]), score={"type": "number"}
)


class _Reply(BaseModel):
    reasoning: str = ""
    verdict: Literal["pass", "fail", "unknown"]
    score: float | None = None

    @field_validator("verdict", mode="before")
    @classmethod
    def _lower(cls, verdict: object) -> object:
        return verdict.strip().lower() if isinstance(verdict, str) else verdict


def list_placeholders(prompt: str) -> set[str]:
    return {found[1] or found[2] for found in PLACEHOLDER.finditer(prompt)}


def check_prompt(prompt: str) -> None:
    if len(prompt) > MAX_PROMPT:
        raise RedraftError(f"A prompt may have {MAX_PROMPT:,} characters. Shorten it.")
    if "draft" not in list_placeholders(prompt):
        raise RedraftError("The prompt has no {draft}, so the model would not see the text. Add it.")


def build_request(prompt: str, task: Task, draft: str) -> Request:
    sources = (f"[{number}] {each.text}" for number, each in enumerate(task.sources, 1))
    texts = {"task": task.prompt or "", "sources": "\n\n".join(sources), "draft": draft}
    # A result is left to the sources only if the prompt shows those.
    texts["context"] = describe_context(task, in_full="sources" not in list_placeholders(prompt))
    # In one pass, so that a placeholder inside a draft stays as it is.
    filled = PLACEHOLDER.sub(lambda found: texts[found[1] or found[2]], prompt)
    messages = (
        ChatMessage(role="system", content=load_prompt("own_prompt")),
        ChatMessage(role="user", content=filled),
    )
    return Request(role="critic", messages=messages, reply_schema=_SCHEMA, temperature=0)


def assess_with_prompt(prompt: str, model: ChatModel, task: Task, draft: str) -> Assessment:
    def parse(text: str) -> _Reply:
        # A prompt may ask for one word, and a server that enforces no schema lets the model obey.
        if (word := text.strip(" .*\n").lower()) in ("pass", "fail"):
            return _Reply.model_validate({"verdict": word})
        reply = parse_reply(_Reply, text, [draft, task.told or "", *(each.text for each in task.sources)])
        if reply.score is not None and not 0 <= reply.score <= 1:
            raise UnusableReply("score: give a number from 0 to 1")
        return reply

    try:
        reply = ask_for_json(model, build_request(prompt, task, draft), parse, ask_directly)
    except ModelError as error:
        return Assessment(
            verdict="unknown", error=str(error), raw_reply=raw_reply_of(error), critic_model=model.name
        )
    score = None if reply.verdict == "unknown" else reply.score
    return Assessment(
        verdict=reply.verdict, score=score, critique=reply.reasoning or None, critic_model=model.name
    )
