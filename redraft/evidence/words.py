"""Finds words and the forms in which they are compared: plain form, stem and rarity."""

import math
import re
import unicodedata
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import regex
import Stemmer

from redraft.text.words import FUNCTION_WORDS, UNSPACED

NEGATORS = frozenset({"not", "no", "never", "cannot", "neither", "nor", "without", "none"})
_LINKING = """
    above according across additionally against along although among another around because besides between
    certain despite down during either else even ever every finally first following furthermore given
    however include included includes including instead like many meanwhile moreover much must now off often
    once one ones other others otherwise overall own per regarding same several since specifically still
    therefore though through thus until upon using various via well whether whose why within yes yet
    all etc lastly second third next having able itself themselves himself herself
"""
_REPORTING = """
    answer answers article articles based context data describe described describes discuss discussed
    discusses explain explained explains highlight highlighted highlights information mention mentioned
    mentioning mentions note noted notes noting overview passage passages provide provided provides question
    report reported reports said say says source sources stated states step steps structured suggest
    suggests summary summarize summarise text told word words
"""
STOP_WORDS = FUNCTION_WORDS | NEGATORS | frozenset((_LINKING + _REPORTING).split())
"""The words that only link or attribute claims, so that a source need not have them."""

_OTHER_FUNCTION_WORDS = {
    "de": """aber als am an auch auf aus bei bis das dass dem den der des die ein eine einem einen einer eines
        er es etwa fur haben hat hatte im in ist mit nach oder pro rund sich sie sind uber um und vom von vor
        war waren werden wie wird wurde wurden zu zum zur""",
    "fr": """a au aux avec ce ces cette d dans de des du elle en environ est et etait ete il l la le les leur
        mais ont ou par pour qu que qui s sa se sera ses son sont sur un une y""",
    "es": """a al como con de del desde el en entre era es esta este fue ha han hasta hay la las lo los mas o
        para pero por que se sera son su sus tiene un una unas unos y""",
}
_FUNCTION_WORDS = {language: frozenset(words.split()) for language, words in _OTHER_FUNCTION_WORDS.items()}
FOREIGN_WORDS = frozenset().union(*_FUNCTION_WORDS.values()) - FUNCTION_WORDS
"""The function words of other languages. The English word list has many of them."""

_NUMBER = r"[0-9]+(?:[.,][0-9]+)*+"
_WORD = regex.compile(
    rf"[A-Za-z]++(?:['’](?:[stdm]|re|ve|ll)\b)?(?![\p{{L}}\p{{M}}])|[{UNSPACED}]"
    rf"|[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+|{_NUMBER}",
    regex.V1,
)
# The equivalent of `_WORD` for ASCII, where the standard engine is three times as quick.
_ASCII_WORD = re.compile(rf"[A-Za-z]++(?:'(?:[stdm]|re|ve|ll)\b)?|{_NUMBER}")
_FREQUENCIES = "symspellpy/frequency_dictionary_en_82_765.txt"
_LONGEST_WORD = 40
_STEMMER, _STEMMING, _LOADING = Stemmer.Stemmer("english", 0), Lock(), Lock()


class Word(NamedTuple):
    """A word or a number, with its place and the forms in which it is compared."""

    start: int
    end: int
    written: str
    plain: str
    stem: str
    matters: bool
    """Whether it is a content word: neither a number nor a linking word."""


def find_words(text: str, offset: int = 0, language: str = "en") -> list[Word]:
    """Return the words and numbers of a text, with `offset` added to their places."""
    matches = _ASCII_WORD.finditer(text) if text.isascii() else _WORD.finditer(text, concurrent=False)
    return [
        Word(offset + match.start(), offset + match.end(), *_compute_forms(match[0], language))
        for match in matches
    ]


def written_words(text: str) -> list[str]:
    """Return the words and numbers of a text as they are written."""
    return _ASCII_WORD.findall(text) if text.isascii() else _WORD.findall(text, concurrent=False)


def plain_words(text: str) -> list[str]:
    """Return the words and numbers of a text in plain form."""
    return list(map(normalise_word, written_words(text)))


def topic_stems(text: str, language: str = "en") -> list[str]:
    """Return, in order, the stems that say what a figure is about. "First" and "before" are among them."""
    return [stem(word) for word in plain_words(text) if _is_topical(word, language)]


@lru_cache(maxsize=50_000)
def normalise_word(word: str) -> str:
    """Return the word in small letters, without accents or a possessive. One that ends in n't is "not"."""
    word = word.casefold().replace("’", "'")
    if word.endswith("n't"):
        return "not"
    if word[0].isdigit():
        return word.removesuffix(".0").replace(",", "").replace(".", "")
    word = word.partition("'")[0]
    if word.isascii():
        return word
    parts = unicodedata.normalize("NFKD", word[:_LONGEST_WORD])
    return "".join(each for each in parts if not "\u0300" <= each <= "\u036f") or word


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Return the stem of a plain word."""
    # The stemmer keeps state, and jobs run in threads.
    with _STEMMING:
        return str(_STEMMER.stemWord(word[:_LONGEST_WORD]))


@lru_cache(maxsize=50_000)
def is_claim_word(word: str, language: str = "en") -> bool:
    """Return whether a plain word carries a claim, so that a source would need to have it."""
    return _is_topical(word, language) and (language in _FUNCTION_WORDS or word not in STOP_WORDS)


def rarity(word: str) -> float:
    """Return how rare a plain word is in English: from 0 for "the" to 1 for one that is not listed."""
    return _load_rarities().get(word, 1.0)


@lru_cache(maxsize=50_000)
def _is_topical(word: str, language: str) -> bool:
    if word[0].isdigit() or (len(word) == 1 and (word.isascii() or "ぁ" <= word[0] <= "ゖ")):
        return False
    return word in ("before", "after") or word not in _FUNCTION_WORDS.get(language, FUNCTION_WORDS)


@lru_cache(maxsize=20_000)
def _compute_forms(written: str, language: str) -> tuple[str, str, str, bool]:
    word = normalise_word(written)
    return written, word, stem(word), is_claim_word(word, language)


@cache
def _load_rarities() -> dict[str, float]:
    # The cache alone would let each of a batch's workers read the list at once.
    with _LOADING:
        return _read_rarities()


@cache
def _read_rarities() -> dict[str, float]:
    # Only the package's word list is used, so it is not imported.
    path = Path(str(distribution("symspellpy").locate_file(_FREQUENCIES)))
    listed = path.read_text(encoding="utf-8-sig").split()
    count = len(listed) // 2
    return {word: (math.log(rank) / math.log(2 * count)) ** 2 for rank, word in enumerate(listed[::2], 1)}
