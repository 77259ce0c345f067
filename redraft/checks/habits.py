"""What a model leaves behind: talk to its user, placeholders, and sentences said twice."""

import re
from collections.abc import Iterator

from redraft.checks.fields import fields
from redraft.checks.reading import statements
from redraft.text.words import Span

_CHATTER = re.compile(
    r"(?:sure(?: thing)?|certainly|of course|absolutely|okay|great question)(?:[!.]$|[,!] (?:here|I)\b)"
    r"|here(?: is|['’]s| are) (?:an?|the|your|my) (?:[\w-]+ ){0,3}"
    r"(?:summary|draft|version|overview|answer|response|rewrite|revision|text|description|article|brief)\b"
    r"|as an? (?:ai|(?:large )?language model)\b|I['’]m (?:just )?an ai\b|I am an ai\b"
    r"|I hope (?:this|that) (?:\w+ )?helps\b|I(?:['’]d| would) be happy to help[.!]"
    r"|(?:please )?let me know if you(?:['’]d| would| need| want| have)\b[^.!?]{0,60}"
    r"\b(?:changes?|edits?|revis\w+|adjust\w+|shorter|longer|anything else|(?:further|other|more) \w+)"
    r"|would you like me to\b|\(?word count: ?\d|as of my (?:last|knowledge)\b",
    re.IGNORECASE,
)
_LEFTOVER = re.compile(
    r"</?think>|<\|\w{1,20}\|>|\[/?INST\]|\[(?:insert|your) [^\[\]\n]{1,60}\]", re.IGNORECASE
)
_LEAST_REPEATED = 5
_STUTTER = 3


def is_chatter(sentence: str) -> bool:
    return bool(_CHATTER.match(sentence))


def chatter(draft: str) -> Iterator[Span]:
    yield from ((each.start, each.end) for each in statements(draft) if is_chatter(each.text))
    yield from (match.span() for match in _LEFTOVER.finditer(draft))


def repeats(draft: str) -> Iterator[tuple[Span, bool]]:
    """Each repetition, and whether it is a whole sentence or else a phrase said over and over."""
    seen = set()
    for statement in () if fields(draft) or "```" in draft else statements(draft):
        words = tuple(word.plain for word in statement.words)
        if len(words) >= _LEAST_REPEATED and words in seen:
            yield (statement.start, statement.end), True
        elif found := _stutter(words):
            yield (statement.words[found[0] - 1].end, statement.words[found[1] - 1].end), False
        seen.add(words)


def _stutter(words: tuple[str, ...]) -> Span | None:
    """The positions of the needless copies of a phrase that is said three times running."""
    if len(words) - len(set(words)) < _STUTTER:
        return None
    for size in range(1, 7):
        run = 0
        for at in range(size, len(words) + 1):
            if (
                at < len(words)
                and words[at] == words[at - size]
                and words[at].isalpha()
                and words[at].isascii()
            ):
                run += 1
            elif run >= max(size * (_STUTTER - 1), _STUTTER):
                return at - run // size * size, at
            else:
                run = 0
    return None
