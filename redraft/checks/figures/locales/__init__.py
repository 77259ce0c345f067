"""Rewrites the figures of another language as English writes them, so that one reader serves for all.

Number formats and the names of months, units, currencies and large numbers are the Unicode CLDR's.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial

from redraft.checks.figures.locales import european, han
from redraft.checks.figures.locales.vocabulary import HEDGES, words_after_numbers
from redraft.evidence.position_map import Edit, RewrittenText

LANGUAGES = ("en", "de", "fr", "es", "zh", "ja")
"""The languages whose figures can be read. In any other, a figure is at most a doubt."""

Finder = Callable[[str], Iterator[Edit]]


def rewrite_in_english(text: str, language: str) -> RewrittenText:
    """Return the text with its dates, times, numbers, units and hedges as English writes them."""
    edits: list[Edit] = []
    rest = text
    for find in _build_finders(language):
        edits += (found := list(find(rest)))
        # Each finder's matches are blanked out, which also shows the next finder where a number stands.
        rest = RewrittenText(rest, ((start, end, "\0" * (end - start)) for start, end, _ in found)).text
    return RewrittenText(text, sorted(edits))


def format_number(value: float, language: str, grouped: bool) -> str:
    """Return the number as the language writes it."""
    from babel.numbers import format_decimal

    return format_decimal(
        round(value, 6), locale=language, decimal_quantization=False, group_separator=grouped
    )


@cache
def _build_finders(language: str) -> list[Finder]:
    is_han, words = language in ("zh", "ja"), words_after_numbers(language)
    rules = han.build_rules() if is_han else european.build_rules(language)
    names = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    # Chinese and Japanese have no spaces to end a word, and English needs one.
    pattern, space = (rf"(?<=\0)({names})", " ") if is_han else (rf"\b(?:de |d['’])?({names})(?!\w)", "")
    rules[pattern] = lambda match: words.get(match[1].lower(), match[1]) + space
    for hedge, written in HEDGES[language].items():
        rules[rf"(?<![a-z])(?:{written})\s?(?=[\0$€£¥])"] = partial(lambda word, _: f" {word} ", hedge)
    finders: list[Finder] = [partial(_rewrite, re.compile(each, re.I), rules[each]) for each in rules]
    return finders if is_han else [*finders, partial(european.find_spelled, language)]


def _rewrite(pattern: re.Pattern[str], english: Callable[[re.Match[str]], str], text: str) -> Iterator[Edit]:
    return ((*match.span(), english(match)) for match in pattern.finditer(text))
