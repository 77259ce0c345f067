"""Reads JSON, or JSON Lines, into its values, each with its keys and its place."""

import json
import re
from functools import lru_cache
from typing import Literal, NamedTuple

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}\[\]:,]|[^\s{}\[\]:,"]++')
_KEY_BREAK = re.compile(r"(?<=[a-z]{2})(?<!\bWi)(?=[A-Z])|[_*`#|>]")
_WORDED = {"yes": True, "true": True, "no": False, "false": False, "none": False, "": None}
_FENCE = re.compile(r"^```(?:json)?", re.MULTILINE)
_KEYS_KEPT = 3
_LONGEST_KEY = 80


class Field(NamedTuple):
    """One value of a JSON text, with its keys and its place."""

    keys: tuple[str, ...]
    """The innermost few keys above it, outermost first."""
    value: object
    start: int
    """Where its own key starts, or the value if it is in a list."""
    value_start: int
    end: int
    owner: int
    """Where the object that it belongs to starts."""


@lru_cache(maxsize=32)
def read_fields(text: str) -> tuple[Field, ...]:
    """Return the text's values in order, or none if it is not JSON."""
    text = _FENCE.sub(lambda fence: " " * len(fence[0]), text) if text.lstrip().startswith("```") else text
    if not (text.lstrip().startswith(("{", "[")) and (_is_json(text) or all(map(_is_json, _lines(text))))):
        return ()
    found = []
    keys: list[str | None] = []
    owners = [0]
    tokens = list(_TOKEN.finditer(text))
    for at, token in enumerate(tokens):
        if token[0] in ("{", "["):
            keys.append(None)
            owners.append(token.start() if token[0] == "{" else owners[-1])
        elif token[0] in ("}", "]"):
            keys.pop()
            owners.pop()
        elif at + 1 < len(tokens) and tokens[at + 1][0] == ":":
            keys[-1] = json.loads(token[0])[:_LONGEST_KEY]
        elif token[0] not in (":", ","):
            start = tokens[at - 2].start() if tokens[at - 1][0] == ":" else token.start()
            path = tuple(key for key in keys[-2 * _KEYS_KEPT :] if key)[-_KEYS_KEPT:]
            found.append(Field(path, json.loads(token[0]), start, *token.span(), owners[-1]))
    return tuple(found)


@lru_cache(maxsize=4096)
def spell_key(key: str) -> str:
    """Return a key as words: both stepFreeAccess and step_free_access are three."""
    return " ".join(_KEY_BREAK.sub(" ", key).split())


def truth_of(value: object) -> bool | Literal["other"] | None:
    """Return what a value says as a yes or no: None if it is left blank, and "other" if it is neither."""
    if value is None or isinstance(value, bool):
        return value
    return _WORDED.get(value.strip().lower(), "other") if isinstance(value, str) else "other"


def _lines(text: str) -> list[str]:
    return [line for line in text.split("\n") if line.strip()]


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
