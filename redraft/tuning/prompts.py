"""Has a model propose a critic's prompt from its mistakes, and kinds of failure from people's notes."""

from collections.abc import Mapping, Sequence

from pydantic import BaseModel, Field

from redraft.critics.json_request import ask_for_json
from redraft.critics.own_prompt import list_placeholders
from redraft.critics.reply_schema import UnusableReply, parse_reply
from redraft.models import ChatModel, Request
from redraft.models.prompting import Section, build_conversation
from redraft.models.protocol import ask_directly
from redraft.models.schemas import array_of, object_of
from redraft.records.critics import MAX_PROMPT, Attempt
from redraft.records.tags import MAX_GUIDANCE, MAX_TAG
from redraft.tuning.holdout import Case
from redraft.tuning.reword import describe_cases

MAX_NOTES = 200
_NOTE = 500
_TEXT = {"type": "string"}


class ProposedPrompt(BaseModel):
    summary: str = Field(max_length=2_000)
    prompt: str = Field(max_length=MAX_PROMPT)


class GroupedNotes(BaseModel):
    name: str = Field(min_length=1, max_length=MAX_TAG)
    guidance: str = Field(max_length=MAX_GUIDANCE)
    notes: list[int]


class _Groups(BaseModel):
    tags: list[GroupedNotes]


def _tags_section(tags: Mapping[str, str]) -> Section:
    return "tags", "\n".join(f"{name}: {guidance}" for name, guidance in tags.items())


def prompt_request(
    prompt: str, wrong: Sequence[Case], tags: Mapping[str, str], tried: Sequence[Attempt]
) -> Request:
    earlier = "\n".join(f"{each.wrong} wrong: {each.summary}" for each in tried)
    sections = [("prompt", prompt), _tags_section(tags), ("tried", earlier), *describe_cases(wrong)]
    schema = object_of(summary=_TEXT, prompt=_TEXT)
    return Request(
        role="critic",
        messages=build_conversation("prompt_author", sections),
        reply_schema=schema,
        temperature=0,
    )


def propose_prompt(
    model: ChatModel, prompt: str, wrong: Sequence[Case], tags: Mapping[str, str], tried: Sequence[Attempt]
) -> ProposedPrompt:
    def parse(reply: str) -> ProposedPrompt:
        proposed = parse_reply(ProposedPrompt, reply, [each.draft for each in wrong])
        if lost := list_placeholders(prompt) - list_placeholders(proposed.prompt):
            raise UnusableReply(f"prompt: keep the placeholder {{{min(lost)}}}")
        return proposed

    return ask_for_json(model, prompt_request(prompt, wrong, tags, tried), parse, ask_directly)


def group_notes(model: ChatModel, notes: Sequence[str], tags: Mapping[str, str]) -> list[GroupedNotes]:
    """Return the kinds of failure in the notes. Each lists its notes by their number, from 1."""

    def parse(reply: str) -> _Groups:
        groups = parse_reply(_Groups, reply, notes)
        if any(not 1 <= number <= len(notes) for each in groups.tags for number in each.notes):
            raise UnusableReply(f"notes: the numbers run from 1 to {len(notes)}")
        return groups

    sections = [_tags_section(tags), *((f"note {at}", each[:_NOTE]) for at, each in enumerate(notes, 1))]
    schema = object_of(
        tags=array_of(object_of(name=_TEXT, guidance=_TEXT, notes=array_of({"type": "integer"})))
    )
    request = Request(
        role="critic", messages=build_conversation("tag_author", sections), reply_schema=schema, temperature=0
    )
    return [each for each in ask_for_json(model, request, parse, ask_directly).tags if each.notes]
