"""Finds what a model leaves behind: talk to its user, placeholders, and sentences said twice."""

import re
from functools import lru_cache

from redraft.evidence.chatter import is_chatter
from redraft.evidence.parsing import parse_text
from redraft.evidence.words import find_words
from redraft.text.words import Span

_LEFTOVER = re.compile(
    r"</?think>|<\|\w{1,20}\|>|\[/?INST\]|\[(?:insert|your) [^\[\]\n]{1,60}\]", re.IGNORECASE
)
_LEAST_REPEATED = 5
_PHRASE_REPEATS = 3


@lru_cache(maxsize=8)
def find_chatter(draft: str) -> list[Span]:
    """Return the model's talk to its user, and the placeholders that it left."""
    parsed = parse_text(draft)
    talk = (each for each in parsed.sentences if each.kind != "code" and is_chatter(each.text))
    return [*(parsed.origin(each[:2]) for each in talk), *(each.span() for each in _LEFTOVER.finditer(draft))]


@lru_cache(maxsize=8)
def find_repeats(draft: str) -> list[tuple[Span, bool]]:
    """Return each repetition, and whether it is a whole sentence or else a phrase said over and over."""
    parsed, seen, repeats = parse_text(draft), set(), []
    for sentence in () if parsed.fields else (each for each in parsed.sentences if each.kind == "prose"):
        words = find_words(sentence.text, sentence.start)
        plain = tuple(word.plain for word in words)
        # Under another heading, the same words are said of something else.
        if len(plain) >= _LEAST_REPEATED and (sentence.lead, plain) in seen:
            repeats.append((parsed.origin(sentence[:2]), True))
        elif found := _find_repeated_phrase(plain):
            repeats.append((parsed.origin((words[found[0] - 1].end, words[found[1] - 1].end)), False))
        seen.add((sentence.lead, plain))
    return repeats


def _find_repeated_phrase(words: tuple[str, ...]) -> Span | None:
    """Return the positions of the needless copies of a phrase that is said three times running."""
    if len(words) - len(set(words)) < _PHRASE_REPEATS:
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
            elif run >= max(size * (_PHRASE_REPEATS - 1), _PHRASE_REPEATS):
                return at - run // size * size, at
            else:
                run = 0
    return None
