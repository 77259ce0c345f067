"""A record's true, false and null attributes, against what the draft says of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from redraft.checks.english import NEGATORS, rarity, stem
from redraft.checks.fields import Field, fields, key_words
from redraft.checks.flaw import Flaw
from redraft.checks.reading import Index, Statement, Word, plain_words
from redraft.records import Passage
from redraft.text.words import FUNCTION_WORDS

_WORDED = {"yes": True, "true": True, "no": False, "false": False, "none": False}
_VERBS = frozenset({"accepts", "allows", "allowed", "offers", "available", "enabled", "good"})
_DENIALS = NEGATORS | {"lack", "lacks", "lacking", "unavailable", "absence", "non"}
_DENIAL = re.compile(r"\b(?:rather than|instead of)\b")
_TURN = re.compile(
    r"[;:]|\b(?:but|however|although|though|while|whereas|yet)\b|\bnot only\b"
    r"|(?:,| and) (?=(?:it|its|they|their|the|this|there|which|is|are|has|have|does|do|offers|with|so)\b)",
    re.IGNORECASE,
)
_OWN_VERB = re.compile(
    r"(?:,? (?!(?:is|are|that|which)\b)[\w-]+){0,6}? (?:is|are)(?P<no> not|n['’]t| unavailable)?\b"
)
_LABELLED_NO = re.compile(
    r"\W{0,4}: \W{0,3}(?:no|not|none|false)\b| (?:is )?(?:not |un)available", re.IGNORECASE
)
_UNKNOWN = re.compile(
    r"\b(?:information|unknown|unclear|unspecified|whether|details?|null"
    r"|not (?:\w+ )?(?:specif|mention|list|state|known|clear|indicat|provided in))",
    re.IGNORECASE,
)
_COMMON = 0.45
_MOST_SHARING = 20


class Attribute(NamedTuple):
    stems: tuple[str, ...]
    joined: str
    parent: frozenset[str]
    value: bool | None
    passage: Passage
    in_prose: bool
    """The record's free text speaks of it too, and may say otherwise."""


def attributes(draft: str, statement: Statement, index: Index) -> Iterator[Flaw]:
    table = _attributes(index)
    seen = set()
    for at, word in enumerate(statement.words if table else ()):
        following = statement.words[at + 1].plain if at + 1 < len(statement.words) else ""
        for attribute in [*table.get(word.stem, ()), *table.get(stem(word.plain + following), ())]:
            if attribute not in seen and (named := _named(statement, at, attribute)):
                seen.add(attribute)
                if flaw := _judged(draft, statement, named, attribute, index):
                    yield flaw


def _named(statement: Statement, at: int, attribute: Attribute) -> list[Word]:
    """The words from `at` on that name the attribute."""
    words = statement.words[at : at + len(attribute.stems) + 2]
    if len(words) > 1 and words[1].plain == "of" and len(attribute.stems) == 1:
        return []
    # The Street of an address is not the attribute "street".
    if (
        attribute.parent
        and at > 1
        and words[0].written.istitle()
        and not statement.words[at - 1].written.islower()
    ):
        return []
    for size in (1, 2):
        if stem("".join(word.plain for word in words[:size])) == attribute.joined:
            is_vague = attribute.parent and rarity(words[0].plain) < _COMMON and size == 1
            return [] if is_vague and attribute.parent.isdisjoint(statement.stems) else words[:size]
    places = [place for place, word in enumerate(words) if word.stem in attribute.stems]
    return words[: places[-1] + 1] if {words[each].stem for each in places} == set(attribute.stems) else []


def _judged(
    draft: str, statement: Statement, named: list[Word], attribute: Attribute, index: Index
) -> Flaw | None:
    start, end = named[0].start, named[-1].end
    before = _TURN.split(draft[max(statement.start, start - 200) : start])[-1]
    after = draft[end : min(statement.end, end + 200)]
    rest = _TURN.split(after)[0]
    if _UNKNOWN.search(before) or _UNKNOWN.search(rest):
        return None
    denied = _is_denied(before, rest) or bool(_LABELLED_NO.match(after))
    said, written = draft[start:end], index.quoted(attribute.passage)
    if attribute.value is None:
        if attribute.in_prose:
            return None
        problem = f"The record does not say either way about “{said}”: {written}."
        return Flaw(
            "unrecorded",
            (start, end),
            problem,
            "Remove it, or say that it is not known.",
            attribute.passage,
            True,
        )
    if attribute.value != denied:
        return None
    problem = f"The draft {'denies' if denied else 'claims'} “{said}”, but the record has {written}."
    fix = "Say what the record says, or remove it."
    return Flaw("attribute", (start, end), problem, fix, attribute.passage, sure=not attribute.in_prose)


def _is_denied(before: str, after: str) -> bool:
    """Takes the rest of its clause, on either side."""
    if verb := _OWN_VERB.match(after):
        # In "there is no lift, ramps are provided", the denial ends at the comma.
        if verb["no"]:
            return True
        if re.search(r"\b(?:is|are|has|have|does|do)\b", before):
            before = re.split(r",| and ", before)[-1]
    return not _DENIALS.isdisjoint(plain_words(before)) or bool(_DENIAL.search(before))


@lru_cache(maxsize=8)
def _attributes(index: Index) -> dict[str, list[Attribute]]:
    """Filed under each stem that can open a mention. One on which the records differ is left out."""
    every = [(n, field) for n, text in enumerate(index.texts, 1) for field in fields(text) if field.keys]
    keys = {key_words(key) for _, field in every for key in field.keys}
    # The first word of ShopParking and ShopDelivery says only what the record is about.
    prefixes = {word for word, count in Counter(key[0] for key in keys if len(key) > 1).items() if count > 1}
    texts = [plain_words(field.value) for _, field in every if isinstance(field.value, str)]
    prose = {stem(word) for words in texts for word in [*words, *map("".join, pairwise(words))]}
    alike: dict[tuple[str, ...], list[tuple[int, Field]]] = defaultdict(list)
    for number, field in every:
        alike[_name(field.keys[-1], prefixes)].append((number, field))
    table: dict[str, list[Attribute]] = defaultdict(list)
    for name, own in alike.items():
        values = {_truth(field.value) for _, field in own}
        stems = tuple(stem(word) for word in name if word not in FUNCTION_WORDS)
        if len(values) > 1 or not stems or (value := values.pop()) == "other":
            continue
        (number, field), joined = own[0], stem("".join(name))
        is_nested = len(field.keys) > 1 and len(name) == 1 and field.keys[-1].islower()
        parent = frozenset(map(stem, _name(field.keys[-2], prefixes))) if is_nested else frozenset()
        stems = stems if len(stems) == len(name) or len(name) > 2 else (joined,)
        passage = Passage(source=number, start=field.start, end=field.end)
        in_prose = joined in prose or prose.issuperset(stems)
        for opening in {joined, *stems}:
            if len(table[opening]) < _MOST_SHARING:
                table[opening].append(Attribute(stems, joined, parent, value, passage, in_prose))
    return table


def _name(key: str, prefixes: set[str]) -> tuple[str, ...]:
    words = key_words(key)
    words = words[1:] if len(words) > 1 and words[0] in prefixes else words
    words = tuple(word for word in words if word not in _VERBS)
    while words and words[0] in FUNCTION_WORDS:
        words = words[1:]
    return words


def _truth(value: object) -> bool | Literal["other"] | None:
    if value is None or isinstance(value, bool):
        return value
    return _WORDED.get(value.lower(), "other") if isinstance(value, str) else "other"
