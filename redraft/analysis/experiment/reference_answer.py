"""Reads the right answer from a task's `meta`, and tests drafts against it. No model sees any of it."""

import re
import unicodedata
from typing import NamedTuple

from redraft.evidence.abstention import ABSTENTION
from redraft.evidence.citation_markers import marker_spans
from redraft.records.base import Meta
from redraft.text.words import count_words, is_word, token_spans

MAX_WORDS = 30
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")


class ExpectedAnswer(NamedTuple):
    """What a right answer to a task must and must not contain."""

    reference: tuple[str, ...]
    """The reference answers, any one of which is right."""
    must_include: tuple[str, ...]
    must_not_include: tuple[str, ...]
    answerable: bool | None
    tags: tuple[str, ...]

    @property
    def decides(self) -> bool:
        """Whether it can show a draft to be right. `must_not_include` alone cannot."""
        return bool(self.reference or self.must_include) or self.answerable is False

    def met_by(self, draft: str) -> bool:
        text = _normalise(_strip_citations(draft))

        def holds(phrase: str) -> bool:
            return _normalise(phrase) in text

        return (
            (self.answerable is not False or abstains(draft))
            and (not self.reference or any(map(holds, self.reference)))
            and all(map(holds, self.must_include))
            and not any(map(holds, self.must_not_include))
        )


def read_expected(meta: Meta) -> ExpectedAnswer:
    """Read the expected answer. Raise `ValueError`, naming the field and the remedy, if it is bad."""
    found = ExpectedAnswer(
        reference=_read_phrases(meta, "reference"),
        must_include=_read_phrases(meta, "must_include"),
        must_not_include=_read_phrases(meta, "must_not_include"),
        answerable=_parse_bool(meta.get("answerable")),
        tags=_read_texts(meta, "tags"),
    )
    if found.answerable is False and found.reference:
        raise ValueError("meta.reference: is given, but answerable is false. Remove one of them")
    return found


def abstains(draft: str) -> bool:
    return ABSTENTION.search(draft) is not None


def _parse_bool(value: object) -> bool | None:
    if value is None or (word := str(value).strip().lower()) == "":
        return None
    if word not in _TRUTH:
        raise ValueError("meta.answerable: should be true or false")
    return _TRUTH[word]


def _read_texts(meta: Meta, field: str) -> tuple[str, ...]:
    value = meta.get(field)
    if value is None:
        return ()
    # A CSV cell cannot hold a list.
    items = value.split("|") if isinstance(value, str) else value if isinstance(value, list) else [value]
    if any(isinstance(item, bool) or not isinstance(item, str | int | float) for item in items):
        raise ValueError(f"meta.{field}: should be text, or a list of texts")
    return tuple(text for item in items if (text := str(item).strip()))


def _read_phrases(meta: Meta, field: str) -> tuple[str, ...]:
    phrases = _read_texts(meta, field)
    if not all(1 <= count_words(phrase) <= MAX_WORDS for phrase in phrases):
        raise ValueError(
            f"meta.{field}: is looked for word for word, so each must have 1 to {MAX_WORDS} words. "
            "Give the key fact, not a whole answer"
        )
    return phrases


def _strip_citations(draft: str) -> str:
    """Remove citation markers, or the marker [2] would pass for the answer 2."""
    for start, end in reversed(marker_spans(draft)):
        draft = f"{draft[:start]} {draft[end:]}"
    return draft


def _normalise(text: str) -> str:
    """Return only the words, currency signs and per cent signs, with a space on either side of each."""
    text = _THOUSANDS.sub("", unicodedata.normalize("NFKC", text).casefold().replace("’", "'"))
    tokens = (text[start:end] for start, end in token_spans(text))
    kept = (each for each in tokens if is_word(each) or each == "%" or unicodedata.category(each[0]) == "Sc")
    return f" {' '.join(kept)} "
