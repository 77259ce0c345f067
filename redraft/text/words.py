"""Splits text into tokens, never inside a grapheme, and counts and stems its words.

Short searches pass `concurrent=False`. Otherwise `regex` lets go of the interpreter at every match, and
beside a busy thread waits as often to get it back, which can hold a save up for seconds.
"""

import unicodedata
from functools import lru_cache

import regex

Span = tuple[int, int]

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
"""Scripts written without spaces. With no dictionary to hand, each of their graphemes is a token."""

_LETTER = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]]"
_TOKEN = regex.compile(
    rf"""
      [A-Za-z]++(?=[ ,.])                               # most tokens, without the cost of \X
    | (?:(?={_LETTER})\X | (?<=\p{{L}})['’](?=[a-zA-Z]) | (?<=\d)[.,:](?=\d))++
    | \p{{Regional_Indicator}}{{2}}[\p{{M}}\u200d]*+    # \X recounts a row of flags from its start
    | (?!\s(?![\p{{M}}\u200d\p{{Emoji_Modifier}}]))\X
    """,
    regex.VERBOSE | regex.V1,
)
_CHUNK = regex.compile(rf"(?=[{UNSPACED}])\X|[^\s—{UNSPACED}]+")
_NUMBER = regex.compile(r"\d+(?:[.,]\d+)*")
_WORDLIKE = regex.compile(r"[\p{L}\p{N}]")
_TERM = regex.compile(rf"(?=[{UNSPACED}])\X|[[\p{{L}}\p{{M}}]--[{UNSPACED}]]{{2,}}", regex.V1)
_SUFFIX = regex.compile(r"(?<=\w{3})(?:ing|ed|ies|es|(?<!s)s|e|y)$")

_FUNCTION_WORDS = """
    a about after also am an and any are as at be been before being both but by can could did do does each
    for from had has have he her here him his how i if in into is it its just ll may me might more most my
    of on only or our out over re s shall she should so some such than that the their them then there these
    they this those to too under up us ve very was we were what when where which while who will with would
    you your
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())
_FORBIDDEN_IN_XML = regex.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def token_spans(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """Return the spans of words, numbers, and single marks or symbols. Only whitespace lies between them."""
    return [
        match.span()
        for match in _TOKEN.finditer(text, start, len(text) if end is None else end, concurrent=False)
    ]


def is_word(token: str) -> bool:
    return _WORDLIKE.search(token, concurrent=False) is not None


def remove_spaces(text: str) -> str:
    return "".join(text.split())


def count_words(text: str) -> int:
    """Count words as an editor would: "well-kept" and "£1,200" are one each, and a bullet is none."""
    return sum(is_word(chunk) for chunk in _CHUNK.findall(text, concurrent=False))


def extract_terms(text: str) -> list[str]:
    """Return the content words in order, stemmed so that "opens" and "opened" are equal."""
    words = _TERM.findall(unicodedata.normalize("NFC", text).casefold(), concurrent=False)
    return [_stem(word) for word in words if word not in FUNCTION_WORDS]


def terms_and_numbers(text: str) -> set[str]:
    return {*extract_terms(text), *_NUMBER.findall(text, concurrent=False)}


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    return _SUFFIX.sub("", word, concurrent=False)


def replace_controls(text: str) -> str:
    """Return the text with U+FFFD for each character that XML forbids."""
    return _FORBIDDEN_IN_XML.sub("\ufffd", text)
