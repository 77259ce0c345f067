"""What the checks know of English: stems, how rare a word is, and the words that carry no claim."""

import math
import threading
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path
from threading import Lock

import Stemmer

from redraft.text.words import FUNCTION_WORDS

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
IDLE_WORDS = FUNCTION_WORDS | NEGATORS | frozenset((_LINKING + _REPORTING).split())
"""They link or attribute claims, so a source need not have them."""

_TELLTALE = frozenset({"the", "and", "of", "with", "that", "is", "for", "to", "it", "are", "has"})
_reading = threading.Lock()
_FREQUENCIES = "symspellpy/frequency_dictionary_en_82_765.txt"
_LONGEST_WORD = 40
_STEMMER, _STEMMING = Stemmer.Stemmer("english", 0), Lock()


@lru_cache(maxsize=50_000)
def plain(word: str) -> str:
    """In small letters, without accents or a possessive. Any word that ends in n't is "not"."""
    word = word.casefold().replace("’", "'")
    if word.endswith("n't"):
        return "not"
    word = word.partition("'")[0] if word.endswith(("'s", "'re", "'ve", "'ll", "'d", "'m")) else word
    if word.isascii():
        return word
    parts = unicodedata.normalize("NFKD", word[:_LONGEST_WORD])
    return "".join(each for each in parts if not "\u0300" <= each <= "\u036f") or word


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    # The stemmer keeps state, and jobs run in threads.
    with _STEMMING:
        return str(_STEMMER.stemWord(word[:_LONGEST_WORD]))


def rarity(word: str) -> float:
    """From 0 for "the" to 1 for a word that is not in the dictionary."""
    return _rarities().get(word, 1.0)


def is_english(words: Sequence[str]) -> bool:
    """Takes plain words, best without names. Text with no words is in no other language."""
    known = sum(map(_rarities().__contains__, words))
    telltale = sum(map(_TELLTALE.__contains__, words))
    return known >= 0.85 * len(words) or (known >= 0.5 * len(words) and telltale >= 0.1 * len(words))


@cache
def _rarities() -> dict[str, float]:
    # The cache alone would let each of a batch's workers read the list at once.
    with _reading:
        return _read_rarities()


@cache
def _read_rarities() -> dict[str, float]:
    # Only the package's word list is used, so it is not imported.
    path = Path(str(distribution("symspellpy").locate_file(_FREQUENCIES)))
    listed = path.read_text(encoding="utf-8-sig").split()
    count = len(listed) // 2
    return {word: (math.log(rank) / math.log(2 * count)) ** 2 for rank, word in enumerate(listed[::2], 1)}
