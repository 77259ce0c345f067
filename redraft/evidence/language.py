"""Identifies the language of a text, and of each sentence in it."""

from functools import cache
from threading import Lock
from typing import Any

import regex

from redraft.evidence.words import FOREIGN_WORDS, normalise_word, rarity, written_words

_ENGLISH_MARKERS = frozenset({"the", "and", "of", "with", "that", "is", "for", "to", "it", "are", "has"})
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_HAN = regex.compile(r"\p{Han}")
# The identifier knows 139 languages, and takes a short sentence for a rare neighbour of the right one.
_CANDIDATES = "ar cs da de el en es fi fr he hi hu id it ko nl no pl pt ro ru sv th tr uk vi"
_SAMPLE = 2_000
_FEWEST_WORDS = 4
_LOADING = Lock()


def identify_language(text: str, within: str | None = None) -> str:
    """Return a text's ISO 639 code. A sentence that gives too little to go by takes that of `within`."""
    text, fallback = text[:_SAMPLE], within or "en"
    words = [word for word in written_words(text) if not word[0].isdigit()]
    if not text.isascii():
        han, kana = (len(each.findall(text, concurrent=False)) for each in (_HAN, _KANA))
        if 2 * (han + kana) > len(words):
            return "ja" if kana or within == "ja" else "zh"
    if len(words) < (_FEWEST_WORDS if within else 2):
        return fallback
    if _looks_english(words, fallback == "en"):
        return "en"
    with _LOADING:
        language, confidence = _load_identifier().classify(text)
    return str(language) if confidence >= (0.9 if within else 0.3) else fallback


def _looks_english(written: list[str], expected: bool) -> bool:
    """Return whether the words are plainly English. This spares most texts the identifier's 100 MB."""
    words = list(map(normalise_word, written))
    if sum(map(_ENGLISH_MARKERS.__contains__, words)) >= 0.12 * len(words):
        return 2 * sum(rarity(word) < 1 for word in words) >= len(words)
    if sum(word.lower() in FOREIGN_WORDS for word in written if len(word) > 1) >= max(2, 0.2 * len(words)):
        return False
    # A name is in no dictionary, and in no other language either.
    uncapitalised = [word for word, shown in zip(words, written, strict=True) if not shown[0].isupper()]
    known = [rarity(word) < 1 for word in (uncapitalised if len(uncapitalised) >= _FEWEST_WORDS else words)]
    return expected and (not uncapitalised or sum(known) >= 0.8 * len(known))


@cache
def _load_identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(_CANDIDATES.split())
    return identifier
