"""Reads a source that is JSON, or JSON Lines, into its values, each with its keys and its place."""

import json
import re
from functools import lru_cache
from typing import NamedTuple

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}\[\]:,]|[^\s{}\[\]:,"]++')
_KEY_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")
_KEYS_KEPT = 3
_LONGEST_KEY = 80


class Field(NamedTuple):
    keys: tuple[str, ...]
    """The innermost few, outermost first."""
    value: object
    start: int
    """Where its own key starts, or the value if it is in a list."""
    value_start: int
    end: int


@lru_cache(maxsize=32)
def fields(text: str) -> tuple[Field, ...]:
    """Empty for any other text."""
    if not (text.lstrip().startswith(("{", "[")) and (_is_json(text) or all(map(_is_json, _lines(text))))):
        return ()
    found = []
    keys: list[str | None] = []
    tokens = list(_TOKEN.finditer(text))
    for at, token in enumerate(tokens):
        if token[0] in ("{", "["):
            keys.append(None)
        elif token[0] in ("}", "]"):
            keys.pop()
        elif at + 1 < len(tokens) and tokens[at + 1][0] == ":":
            keys[-1] = json.loads(token[0])[:_LONGEST_KEY]
        elif token[0] not in (":", ","):
            start = tokens[at - 2].start() if tokens[at - 1][0] == ":" else token.start()
            path = tuple(key for key in keys[-2 * _KEYS_KEPT :] if key)[-_KEYS_KEPT:]
            found.append(Field(path, json.loads(token[0]), start, *token.span()))
    return tuple(found)


@lru_cache(maxsize=4096)
def key_words(key: str) -> tuple[str, ...]:
    """Both stepFreeAccess and step_free_access are three words."""
    return tuple(word.lower() for word in _KEY_WORD.findall(key))


def _lines(text: str) -> list[str]:
    return [line for line in text.split("\n") if line.strip()]


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
