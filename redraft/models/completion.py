"""Reads the body of a chat completion, trusting no part of it to be there."""

import json
from typing import NamedTuple

_SHOWN = 300
_TOO_MANY_TOKENS = 2**31 - 1
"""No call uses this many: such a count is a server's overflow, or its mark for unknown."""


class Completion(NamedTuple):
    text: str
    problem: str | None = None
    """Why the text cannot be used, worded to follow the model's name."""
    input_tokens: int | None = None
    output_tokens: int | None = None


def read_completion(body: str) -> Completion:
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        return Completion(body, "answered with something other than JSON. Check the base URL.")
    choice = _at(data, "choices", 0)
    text = _text(_at(choice, "message", "content"))
    refusal = _text(_at(choice, "message", "refusal"))
    return Completion(
        body if choice is None else text or refusal,
        # A gateway that has already sent its 200 can only report a failure in the body.
        f"reported an error: {complaint(body)}" if _at(data, "error") else _problem(choice, text, refusal),
        _count(_at(data, "usage", "prompt_tokens")),
        _count(_at(data, "usage", "completion_tokens")),
    )


def complaint(body: str) -> str:
    """An error's own words, on one short line."""
    try:
        error = _at(json.loads(body), "error")
    except (ValueError, RecursionError):
        error = None
    said = _text(_at(error, "message")) or _text(error) or encodable(body)
    return " ".join(said.split())[:_SHOWN]


def encodable(text: str) -> str:
    """JSON can carry half of a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()


def _problem(choice: object, text: str, refusal: str) -> str | None:
    if choice is None:
        return "answered with no choices."
    if refusal:
        return f"refused: {refusal[:_SHOWN]}"
    if _at(choice, "finish_reason") == "length":
        return "was cut off at its length limit. Shorten the task or use a model with more room."
    if _at(choice, "finish_reason") == "content_filter":
        return "was stopped by the provider's content filter."
    if _at(choice, "finish_reason") == "error":
        return "broke off with an error. Try again."
    return None if text.strip() else "answered with no text."


def _at(value: object, *path: str | int) -> object:
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def _text(content: object) -> str:
    if isinstance(content, list):
        return "".join(_text(_at(part, "text")) for part in content)
    return encodable(content) if isinstance(content, str) else ""


def _count(value: object) -> int | None:
    return value if type(value) is int and 0 <= value < _TOO_MANY_TOKENS else None
