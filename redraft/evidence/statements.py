"""Puts claims and source lines into the plain sentences that a model reads best."""

import re
from collections.abc import Iterable

from redraft.evidence.citation_markers import marker_spans
from redraft.evidence.json_fields import truth_of
from redraft.evidence.markup import CELL_BREAK
from redraft.evidence.parsing import Sentence
from redraft.evidence.source_index import SourceSentence

_SOURCE = (
    r"(?:(?:the|these|this) )?(?:(?:given|provided|above|available|three|two) ){0,3}"
    r"(?:(?:information|details) (?:\w+ )?(?:in|from) (?:the )?(?:given |provided )?)?"
    r"(?:structured |JSON |news )?(?:passages?|sources?|articles?|documents?|texts?|data|information|context)"
    r"(?: ?\d+(?:(?:,? and|,| &) (?:passage |source )?\d+)*)?(?: (?:provided|given))?"
)
_REPORTS = r"(?:states?|mentions?|says?|notes?|suggests?|explains?|indicates?|reports?|highlights?)"
# A source never says these things of itself, so a model would find them unsupported.
_FRAMING = re.compile(
    rf"(?:, )?\b(?:based on|according to|as (?:\w+ )?(?:in|by|per)) {_SOURCE}(?:,|(?=[.:)]))"
    r"| ?\((?:[\w ]{0,24}[ :] ?)?(?:passage|source|document)s? ?\d[^()]{0,40}\)"
    rf"|\b{_SOURCE} (?:also )?{_REPORTS} that\b"
    r"|\bit(?: is|['’]s) (?:also )?(?:important to note|worth (?:noting|mentioning)) that\b|\(\s*\)",
    re.IGNORECASE,
)
_CONNECTIVE = re.compile(
    r"^(?:(?:however|additionally|overall|therefore|furthermore|moreover|also|finally|meanwhile|thus|"
    r"alternatively|in (?:addition|summary|conclusion|contrast)|on the other hand|unfortunately),\s*"
    r"|(?:step \d+|answer|summary)[:.]\s*)+",
    re.IGNORECASE,
)
_CLOCK = re.compile(r"(?<![\d:])([01]?\d|2[0-4]):([0-5]\d|0)(?![\d:]| ?[AaPp]\.?[Mm]\b)")
_VERB = re.compile(r"(?:is|was|can|has)\b")
_GENERIC_LEAD = re.compile(r"\b(?:here|follow\w*|steps|summary|overview)\b", re.IGNORECASE)
_CLAUSE_BREAK = re.compile(r";\s+|,\s+(?:while|whereas|although|but|and)\s+|\s(?:but|while)\s")
_FRAGMENT_WORDS = 6


def state_claim(sentence: Sentence) -> str:
    """Return a draft's sentence without its citations and its talk of the sources."""
    text = _state_sentence(sentence)
    for start, end in reversed(marker_spans(text)):
        text = text[:start].rstrip() + text[end:]
    if (
        sentence.lead
        and not _GENERIC_LEAD.search(sentence.lead)
        and not sentence.field
        and len(text.split()) < _FRAGMENT_WORDS
        and ":" not in text
    ):
        text = f"{sentence.lead.rstrip(':')}: {text}"
    text = _CONNECTIVE.sub("", " ".join(_FRAMING.sub("", text).split())).strip(" ,:")
    return text[:1].upper() + text[1:]


def split_statement(text: str) -> list[str]:
    """Split a statement's long clauses into sentences.

    In one long sentence, a model overlooks one wrong word.
    """
    parts, at = [], 0
    for joint in _CLAUSE_BREAK.finditer(text):
        if len(text[at : joint.start()].split()) >= _FRAGMENT_WORDS and len(text[joint.end() :].split()) >= 5:
            parts.append(f"{text[at : joint.start()]}.")
            at = joint.end()
    return [each[:1].upper() + each[1:] for each in (*parts, text[at:])]


def state_lines(lines: Iterable[SourceSentence]) -> str:
    """Return lines of the sources as one passage, in the sources' own order."""
    return " ".join(
        " ".join(_state_sentence(line.sentence).split())
        for line in sorted(lines, key=lambda each: each.position)
    )


def _state_sentence(sentence: Sentence) -> str:
    """Return a sentence, a row or a field as plain prose."""
    text = sentence.text
    if sentence.columns:
        cells = zip(sentence.columns, text.split(CELL_BREAK), strict=False)
        text = ", ".join(f"{column}: {cell}" if column else cell for column, cell in cells)
    elif sentence.field and sentence.kind == "field":
        text = (
            _state_field(text[: sentence.body - sentence.start].strip(": ").lower(), sentence.field.value)
            or text
        )
    # A model takes 20:00 to contradict 8 PM.
    is_24_hour = sentence.language == "en" and any(int(time[1]) > 12 for time in _CLOCK.finditer(text))
    text = _CLOCK.sub(_to_twelve_hour, text) if is_24_hour else text
    return text + ("." if text[-1:].isalnum() else "")


def _state_field(key: str, value: object) -> str | None:
    """Return a yes, a no or a blank as a sentence, since a model does not take "false" for a denial."""
    truth, verb = truth_of(value), _VERB.match(key)
    if truth == "other" or not key:
        return None
    if truth is None:
        return f"It is unknown whether it {'' if verb else 'has '}{key}."
    if verb and verb[0] != "has":
        return f"It {verb[0]}{'' if truth else ' not'}{key[verb.end() :]}."
    return f"It {'has' if truth else 'does not have'} {key.removeprefix('has ')}."


def _to_twelve_hour(time: re.Match[str]) -> str:
    hour, minute = int(time[1]), int(time[2])
    return f"{hour % 12 or 12}:{minute:02} {'AM' if hour % 24 < 12 else 'PM'}"
