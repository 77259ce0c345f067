"""What a draft asserts, in pieces that an entailment model can read."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from redraft.checks.habits import is_chatter
from redraft.checks.markers import markers
from redraft.checks.silence import admits_silence
from redraft.text.sentences import LIST_MARKER, sentence_spans, trimmed
from redraft.text.words import Span, count_words, terms

_MAX_WORDS = 70
_MIN_CLAUSE = 5

_SOURCE = (
    r"(?:(?:the|these|this) )?(?:(?:given|provided|above|available|three|two) )*"
    r"(?:(?:information|details) (?:\w+ )?(?:in|from) (?:the )?(?:given |provided )?)?"
    r"(?:structured |JSON |news )?(?:passages?|sources?|articles?|documents?|texts?|data|information|context)"
    r"(?: ?\d+(?:(?:,? and|,| &) (?:passage |source )?\d+)*)?(?: (?:provided|given))?"
)
_REPORTS = r"(?:states?|mentions?|says?|notes?|suggests?|explains?|indicates?|reports?|highlights?)"
# A source never says these things of itself, so a model would find them unsupported.
_FRAMING = regex.compile(
    rf"""(?:,\ )?\b(?:based\ on|according\ to|as\ (?:\w+\ )?(?:in|by|per))\ (?-x:{_SOURCE})(?:,|(?=[.:)]))
    | \ ?\((?:[\w ]{{0,24}}[ :]\ ?)?(?:passage|source|document)s?\ ?\d[^()]{{0,40}}\)
    | \b(?-x:{_SOURCE})\ (?:also\ )?{_REPORTS}\ that\b
    | \bit(?:\ is|['’]s)\ (?:also\ )?(?:important\ to\ note|worth\ (?:noting|mentioning))\ that\b
    | \*\*|__|\(\s*\)""",
    regex.IGNORECASE | regex.VERBOSE,
)
_CONNECTIVE = regex.compile(
    r"^(?:(?:however|additionally|overall|therefore|furthermore|moreover|also|finally|meanwhile|thus|"
    r"alternatively|in (?:addition|summary|conclusion|contrast)|on the other hand|unfortunately),\s*"
    r"|(?:step \d+|answer|summary)[:.]\s*)+",
    regex.IGNORECASE,
)
_ASIDE = regex.compile(
    r"^(?:sure|certainly|of course|okay|thank you|I hope|hope this|let me know|please let me know|"
    r"if you have any|I apologi[sz]e|I['’]m (?:sorry|happy)|I['’]d be happy|\(?word count)\b"
    r"|\bcannot be determined\b|\bimpossible to (?:answer|determine|provide an answer)\b"
    r"|\bnot (?:provide|give) (?:\w+ ){0,2}(?:information|details)\b"
    rf"|\bnot (?:\w+ly )?(?:explained|mentioned|provided|stated|specified) in {_SOURCE}"
    rf"|\b{_SOURCE} (?:do|does|did)(?: not|n['’]t) (?:\w+ly )?(?:provide|mention|contain|say|specify|give)\b",
    regex.IGNORECASE,
)
_LEAD_IN = regex.compile(
    r"\b(?:here(?: is| are|['’]s)|follow(?:s|ing)?|steps)\b|\b(?:is|are|includ\w+|to|by)\.$", regex.IGNORECASE
)
_SUBJECT = r"(?:the|it|its|they|their|he|his|she|there|some|others?|many|one|customers)\b"
_CLAUSE = regex.compile(rf";\s+|,\s+(?:while|whereas|although)\s+|,\s+(?:but|and)\s+(?={_SUBJECT})")
_AFTERNOON = regex.compile(r"(?<![\d:])(1[3-9]|2[0-3]):([0-5]\d)(?![\d:])(?: ?(?:PM|pm)\b)?")
_WORD = regex.compile(r"\S{1,100}")


class Statement(NamedTuple):
    span: Span
    sentence: Span
    text: str
    """As the model reads it: without list markers, citations and talk of the sources."""


def statements(draft: str) -> list[Statement]:
    """Headings, questions, courtesies and admissions that the sources are silent assert nothing."""
    found = []
    for sentence in sentence_spans(draft):
        if _asserts(draft[slice(*sentence)]):
            pieces = (
                piece for clause in _clauses(draft, *sentence) for piece in cut(draft, clause, _MAX_WORDS)
            )
            found += [Statement(span, sentence, _plain(draft[slice(*span)])) for span in pieces]
    return [each for each in found if terms(each.text) or any(map(str.isdigit, each.text))]


def cut(text: str, span: Span, most: int) -> Iterator[Span]:
    """Even pieces of at most `most` words."""
    words = [word.span() for word in _WORD.finditer(text, *span)]
    count = -(-len(words) // most)
    for at in range(count):
        yield words[at * len(words) // count][0], words[(at + 1) * len(words) // count - 1][1]


def clock(hour: str, minute: str) -> str:
    return f"{int(hour) % 12 or 12}:{int(minute):02} {'AM' if int(hour) % 24 < 12 else 'PM'}"


def readable(text: str) -> str:
    """On one line, and on the twelve-hour clock: a model takes 20:00 to contradict 8 PM."""
    return _AFTERNOON.sub(lambda time: clock(time[1], time[2]), " ".join(text.split()))


def _asserts(sentence: str) -> bool:
    if sentence.startswith(("#", "```")) or sentence.endswith("?"):
        return False
    plain = _plain(sentence)
    if sentence.rstrip("*").endswith(":") and (count_words(plain) < 9 or _LEAD_IN.search(plain)):
        return False
    # A refusal or a courtesy that goes on to give a figure is a claim all the same.
    aside = admits_silence(sentence) or is_chatter(sentence) or _ASIDE.search(plain)
    return not aside or bool(regex.search(r"\b(?:but|however)\b.*\d", plain))


def _clauses(draft: str, start: int, end: int) -> Iterator[Span]:
    for joint in _CLAUSE.finditer(draft, start, end):
        sides = draft[start : joint.start()], draft[joint.end() : end]
        if min(len(side.split(None, _MIN_CLAUSE)) for side in sides) >= _MIN_CLAUSE:
            yield trimmed(draft, start, joint.start())
            start = joint.end()
    yield start, end


def _plain(text: str) -> str:
    for start, end in reversed(markers(text)):
        text = text[:start].rstrip() + text[end:]
    marker = LIST_MARKER.match(text)
    text = readable(_FRAMING.sub("", text[marker.end() if marker else 0 :]))
    text = _CONNECTIVE.sub("", text).strip(" ,:")
    return text[:1].upper() + text[1:] + ("." if text[-1:].isalnum() else "")
