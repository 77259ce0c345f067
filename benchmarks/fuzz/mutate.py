"""Small changes to data, text, bytes and archives, each drawn from a seeded generator."""

import copy
import io
import json
import re
import zipfile
from collections.abc import Iterator
from random import Random

_WORDS = (
    *("", " ", "\0", "\ud800", "\ufeff", "\u202e", "İß", "²", "٣", "😀", "\r", "\n\n", "\t", "\\", '"', "'"),
    *(",", ";", "[", "]", "{", "}", "<", "&", "*", ".", "..", "../x", "=1+1", "%s{0}", "```", "<think>"),
    *("-1", "0", "1.5", "1e999", "NaN", "-inf", "1/0", "5/5", "100%", "9" * 20, "9" * 400, "9" * 5000),
    *(
        "null",
        "true",
        "pass",
        "fail",
        "undo",
        "0001-01-01T00:00:00+23:59",
        "\\ud800",
        "[" * 3000,
        "a" * 70_000,
    ),
)
_VALUES = (
    *(None, True, False, 0, 1, 2, -1, 0.5, 101, 2**31, 2**63, 10**400, 1e308, float("nan"), float("inf")),
    *([], {}, [None], [[]], [{}], [0, 0], ["a", "a"], {"": None}, {"a": {"b": 1}}),
    json.loads("[" * 230 + "]" * 230),
)


def data(chance: Random, value: object) -> object:
    """Replaces, removes, repeats or moves a few values."""
    root = [copy.deepcopy(value)]
    for _ in range(chance.choice((1, 1, 1, 2, 3))):
        places = list(_places(root))
        (parent, key), (other, other_key) = chance.choice(places), chance.choice(places)
        borrowed, move = copy.deepcopy(other[other_key]), chance.randrange(8)
        if move == 0 and parent is not root:
            del parent[key]
        elif move == 1 and isinstance(parent, dict):
            parent[chance.choice((str(other_key), chance.choice(_WORDS)))] = borrowed
        elif move == 1:
            parent.append(copy.deepcopy(parent[key]))
        elif move == 2:
            parent[key] = borrowed
        elif move in (3, 4) and isinstance(parent[key], str):
            parent[key] = text(chance, parent[key])
        else:
            parent[key] = copy.deepcopy(chance.choice(chance.choice((_VALUES, _WORDS))))
    return root[0]


def _places(value: object, depth: int = 0) -> Iterator[tuple]:
    if isinstance(value, dict | list) and depth < 10:
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key], depth + 1)


def text(chance: Random, value: str) -> str:
    """Replaces, removes, repeats or adds a word, or cuts the text short."""
    pieces = re.findall(r"\w+|\W", value) or [""]
    at, word = chance.randrange(len(pieces)), chance.choice(_WORDS)
    at = next((each for each in range(at, len(pieces)) if pieces[each].isalnum()), at) if at % 2 else at
    options = (word, word, word + pieces[at], "", pieces[at] * 2, chance.choice(pieces))
    pieces[at] = chance.choice(options)
    return "".join(pieces[: at + 1] if chance.random() < 0.1 else pieces)


def raw(chance: Random, value: bytes) -> bytes:
    changed = bytearray(value)
    for _ in range(chance.choice((1, 1, 2, 8))):
        at = chance.randrange(len(changed) + 1)
        changed[at : at + chance.choice((0, 1, 1, 1, 4))] = chance.randbytes(chance.choice((0, 1, 1, 1, 4)))
    return bytes(changed[: chance.randrange(len(changed) + 1)] if chance.random() < 0.1 else changed)


def encoded(chance: Random, value: str) -> bytes:
    """A text file, with a fault in its words or in its bytes."""
    if chance.random() < 0.25:
        return raw(chance, value.encode(chance.choice(("utf-8", "utf-16", "utf-32", "cp1252")), "replace"))
    return text(chance, value).encode(errors="surrogatepass")


def as_json(chance: Random, value: object) -> bytes:
    if chance.random() < 0.2:
        return encoded(chance, json.dumps(value))
    return json.dumps(data(chance, value)).encode()


def archive(chance: Random, value: bytes, favourite: str) -> bytes:
    """Mostly a sound zip with one faulty part, since its checksums stop most changes to the bytes."""
    if chance.random() < 0.25:
        return raw(chance, value)
    with zipfile.ZipFile(io.BytesIO(value)) as old, zipfile.ZipFile(made := io.BytesIO(), "w") as new:
        victim = favourite if chance.random() < 0.7 else chance.choice(old.namelist())
        for name in old.namelist():
            if name != victim:
                new.writestr(name, old.read(name))
            elif chance.random() < 0.95:
                new.writestr(name, _markup(chance, old.read(name).decode(errors="replace")))
    return made.getvalue()


def _markup(chance: Random, xml: str) -> bytes:
    values = list(re.finditer(r'(?<==")(?!http|urn)[^"]*|(?<=>)[^<]+|<[^<>]+/>', xml))
    if not values or chance.random() < 0.3:
        return encoded(chance, xml)
    start, end = chance.choice(values).span()
    word = chance.choice((chance.choice(_WORDS), chance.choice(values)[0]))
    return (xml[:start] + word + xml[end:]).encode(errors="surrogatepass")
