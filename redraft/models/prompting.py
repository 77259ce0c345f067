"""Builds a conversation from a prompt file and fenced data, and unwraps what comes back."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files

from redraft.models.protocol import ChatMessage
from redraft.records import Constraints, Rubric, Task, content_id

Section = tuple[str, str]
"""A name and the text under it."""

# A <think> block that is never closed runs to the end, and leaves no answer.
_THOUGHTS = re.compile(r"\A\s*<think>.*?(?:</think>[ \t]*|\Z)", re.DOTALL)
_LONE_CLOSE = re.compile(r"^</think>[ \t\r]*$|</think>\r?\n\r?\n", re.MULTILINE)
_CODE_BLOCK = re.compile(r" ?```[\w+-]*[ \r]*\n(.*?)\r?\n```", re.DOTALL)
_SECTION = re.compile(r"^<<<([a-z0-9 ]+) ([0-9a-f]{16})>>>\n(.*?)\n<<<end \2>>>$", re.DOTALL | re.MULTILINE)
# As a model copies one, which may be with a bracket too few.
_COPIED_MARKER = r"<{2,3}(%s) ([0-9a-f]{16})>{2,3}"
_MARKER = re.compile(_COPIED_MARKER % "[A-Za-z0-9 ]{1,40}")
_LAST_MARKER = re.compile(_COPIED_MARKER % "end" + r"\Z")


@cache
def load_prompt(name: str) -> str:
    return (files("redraft.models") / "prompts" / f"{name}.md").read_text(encoding="utf-8")


def prompt_hashes(*names: str) -> dict[str, str]:
    return {name: content_id(load_prompt(name)) for name in names}


def build_conversation(
    name: str, sections: Sequence[Section], extras: Iterable[str] = ()
) -> tuple[ChatMessage, ...]:
    """Return a fresh conversation: the named prompt and any `extras`, then the sections that have text."""
    system = "\n".join(map(load_prompt, (name, *extras)))
    user = fence_sections(sections)
    return ChatMessage(role="system", content=system), ChatMessage(role="user", content=user)


def fence_sections(sections: Sequence[Section]) -> str:
    """Return the sections that have any text, each between markers that no text can forge."""
    # A text cannot contain its own hash, so it cannot close its fence; a random mark would do that
    # too, but would make every request different.
    mark = content_id(sections)
    return "\n\n".join(f"<<<{name} {mark}>>>\n{text}\n<<<end {mark}>>>" for name, text in sections if text)


def read_section(messages: Sequence[ChatMessage], name: str) -> str | None:
    """Return the text of a conversation's section `name`, or None if it has none."""
    return next((match[3] for match in _find_sections(messages) if match[1] == name), None)


def _find_sections(messages: Sequence[ChatMessage]) -> Iterator[re.Match[str]]:
    return _SECTION.finditer(next(message.content for message in messages if message.role == "user"))


def task_sections(task: Task) -> Iterator[Section]:
    """Yield the task's conversation, prompt, constraints and sources as sections."""
    if task.context:
        yield "conversation so far", describe_context(task)
    yield "task", task.prompt or ""
    yield "constraints", " ".join(_describe_constraints(task.constraints))
    for number, source in enumerate(task.sources, 1):
        yield f"source {number}", source.text


def describe_context(task: Task, in_full: bool = False) -> str:
    """Return the conversation with a JSON object on each line, so that no turn can pass for another's.

    Unless `in_full`, a result that is also a source is given once, as the source.
    """
    numbers = {source.text: number for number, source in enumerate(task.sources, 1) if not in_full}
    lines = (
        each.plain()
        | (
            {"content": f"(see source {numbers[each.content]})"}
            if each.role == "tool" and each.content in numbers
            else {}
        )
        for each in task.context
    )
    return "\n".join(json.dumps(each, ensure_ascii=False) for each in lines)


def style_section(rubric: Rubric) -> Section:
    return "style guide", rubric.style_guide.text if rubric.style_guide else ""


def _describe_constraints(wanted: Constraints) -> Iterator[str]:
    rules = {
        "At least {} words.": wanted.min_words,
        "At most {} words.": wanted.max_words,
        "No sentence of over {} words.": wanted.max_sentence_words,
        "A title of at most {} characters.": wanted.max_title_characters,
        "Use these terms: {}.": "; ".join(wanted.required_terms),
        "Never use: {}.": "; ".join(wanted.banned_terms),
        "Write {}.": "; ".join(f"{good}, not {bad}" for bad, good in wanted.terminology.items()),
        "Have these headings: {}.": "; ".join(wanted.required_sections),
        "Cite sources by number, as [1].": wanted.must_cite,
        "Give only JSON that fits this schema: {}": wanted.json_schema is not None
        and json.dumps(wanted.json_schema),
    }
    return (rule.format(value) for rule, value in rules.items() if value)


def unwrap_reply(reply: str) -> str:
    """Return a JSON reply without a reasoning model's thoughts, a fence around it, or a closing marker."""
    text = _strip_thoughts(reply)
    echoed = _SECTION.fullmatch(text)
    return _strip_code_block(echoed[3] if echoed else _LAST_MARKER.sub("", text).rstrip())


def unwrap_draft(reply: str, messages: Sequence[ChatMessage]) -> str | None:
    """Return the draft in a reply to `messages`, or None if the reply repeats the prompt in its place.

    A small model often closes its draft with a section's marker, and may go on to copy other sections.
    """
    text = _strip_thoughts(reply)
    # What looks like a marker in the user's own text is theirs, and stays.
    theirs = {each[2] for section in _find_sections(messages) for each in _MARKER.finditer(section[3])}
    if markers := [each for each in _MARKER.finditer(text) if each[2] not in theirs]:
        first, *others = (each[1].lower() for each in markers)
        before = text[: markers[0].start()]
        if first == "end":
            text = before
        elif others in ([], ["end"]) and ("draft" in first or not before.strip()):
            text = text[markers[0].end() : markers[1].start() if others else None]
        else:
            return None
        text = text.strip("\r\n").rstrip()
        if (
            first != "draft"
            and (section := read_section(messages, first))
            and section.split() == text.split()
        ):
            return None
    was_code_block = (read_section(messages, "draft") or "").lstrip().startswith("```")
    return text if was_code_block else _strip_code_block(text)


def _strip_thoughts(reply: str) -> str:
    # A chat template may open the thoughts itself. Only a tag that ends a paragraph is taken to end them.
    if (
        (closed := _LONE_CLOSE.search(reply))
        and "<think>" not in reply[: closed.start()]
        and "```" not in reply[: closed.start()]
    ):
        reply = reply[closed.end() :]
    return _THOUGHTS.sub("", reply).strip("\r\n").rstrip()


def _strip_code_block(text: str) -> str:
    block = _CODE_BLOCK.fullmatch(text)
    return block[1] if block and "\n```" not in block[1] else text
