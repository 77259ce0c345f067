"""Reads a chat transcript as a run: each answer is a draft, and the reply to it is its critique."""

import json
from typing import Any

from redraft.exchange.rows import Data, RowError, quote_cell

TRANSCRIPT_COLUMNS = ("messages", "conversation", "conversations")
_ROLES = {
    **dict.fromkeys(("assistant", "ai", "gpt", "model", "bot", "writer"), "assistant"),
    **dict.fromkeys(("user", "human", "critic", "judge", "reviewer", "evaluator"), "user"),
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("tool", "function"), "tool"),
}
_CRITICS = ("critic", "judge", "reviewer", "evaluator")


def is_transcript(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(each, dict) and _speaker(each) for each in value)


def _speaker(message: Data) -> str:
    return str(message.get("role") or message.get("from") or "").lower()


def text_of(value: Any) -> str:
    """Return the text of a message, a completion or a list of parts. Pictures and tool calls have none."""
    if isinstance(value, list):
        return ("\n\n" if is_transcript(value) else "\n").join(filter(None, map(text_of, value)))
    if not isinstance(value, dict):
        return "" if value is None else str(value)
    if value.get("type") in ("reasoning", "thinking", "tool_result"):
        return ""
    if isinstance(value.get("choices"), list):
        return text_of(value["choices"][:1])
    for key in ("message", "messages", "content", "text", "parts", "page_content", "refusal"):
        if value.get(key) is not None:
            return text_of(value[key])
    if _speaker(value) or "type" in value:
        return text_of(value.get("value"))
    return json.dumps(value, ensure_ascii=False, indent=2) if value else ""


def from_transcript(messages: list[Any], column: str) -> Data:
    """Return a transcript's task, sources and rounds. What precedes the first answer is the task."""
    task: list[str] = []
    sources: list[str] = []
    rounds: list[Data] = []
    for index, message in enumerate(messages):
        speaker = _speaker(message) if isinstance(message, dict) else ""
        if speaker not in _ROLES:
            raise RowError(
                f"{column}[{index}].role: {quote_cell(speaker)} should be system, user, assistant or tool"
            )
        role = "user" if str(message.get("name")).lower() in _CRITICS else _ROLES[speaker]
        parts = [each for each in _parts(message) if each.get("type") in ("tool_use", "tool_result")]
        results = [text_of(each.get("content")) for each in parts if each["type"] == "tool_result"]
        text = text_of(message)
        if role == "tool":
            results, text = [text], ""
        if results:
            later = rounds[-1].setdefault("meta", {}).setdefault("tool_results", []) if rounds else sources
            later.extend(filter(None, results))
        calls = message.get("tool_calls") or message.get("function_call") or parts
        if not text.strip() or (role == "assistant" and calls):
            continue
        if role == "assistant":
            rounds.append({"draft": text})
        elif rounds:
            rounds[-1]["critique"] = "\n\n".join(filter(None, (rounds[-1].get("critique"), text)))
        else:
            task.append(text)
    return {"task": "\n\n".join(task) or None, "sources": sources, "rounds": rounds}


def _parts(message: Data) -> list[Data]:
    content = message.get("content")
    return [each for each in content if isinstance(each, dict)] if isinstance(content, list) else []
