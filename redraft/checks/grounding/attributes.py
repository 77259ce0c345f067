"""Compares what a draft says of an attribute with the yes, no or blank that the sources give for it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from redraft.checks.flaw import Flaw
from redraft.checks.grounding.negation import stance_on
from redraft.evidence.claims import Claim
from redraft.evidence.json_fields import spell_key, truth_of
from redraft.evidence.markup import CELL_BREAK
from redraft.evidence.source_index import SourceIndex, SourceSentence
from redraft.evidence.words import NEGATORS, Word, plain_words, rarity, stem
from redraft.records.assessment import Strength
from redraft.text.words import FUNCTION_WORDS

_VERBS = frozenset({"accepts", "allows", "allowed", "offers", "available", "enabled", "included", "good"})
_COMMON = 0.45
_MOST_SHARING = 20


class _Attribute(NamedTuple):
    """A label in the sources whose value is a yes, a no or a blank."""

    stems: tuple[str, ...]
    joined: str
    parent: frozenset[str]
    """The key that it stands under, where its own is one ordinary word."""
    value: bool | None
    line: SourceSentence
    in_prose: bool
    """Whether the sources' running text mentions it too, and so may say otherwise."""


class _Entry(NamedTuple):
    keys: tuple[str, ...]
    value: object
    line: SourceSentence


def find_misreported(claim: Claim, index: SourceIndex) -> Iterator[Flaw]:
    """Yield each attribute that the claim reverses, or states where the source leaves it blank."""
    table, seen = _index_attributes(index), set()
    for at, word in enumerate(claim.words if table else ()):
        following = claim.words[at + 1].plain if at + 1 < len(claim.words) else ""
        for attribute in [*table.get(word.stem, ()), *table.get(stem(word.plain + following), ())]:
            if attribute.joined not in seen and (named := _match_name(claim, at, attribute)):
                seen.add(attribute.joined)
                if flaw := _judge_attribute(claim, named, attribute, index):
                    yield flaw


def _match_name(claim: Claim, at: int, attribute: _Attribute) -> list[Word]:
    """Return the words from `at` on that name the attribute."""
    words = claim.words[at : at + len(attribute.stems) + 2]
    if len(words) > 1 and words[1].plain == "of" and len(attribute.stems) == 1:
        return []
    # The Street of an address is not the attribute "street".
    if (
        attribute.parent
        and at > 1
        and words[0].written.istitle()
        and not claim.words[at - 1].written.islower()
    ):
        return []
    for size in (1, 2):
        if stem("".join(word.plain for word in words[:size])) == attribute.joined:
            is_vague = attribute.parent and rarity(words[0].plain) < _COMMON and size == 1
            return [] if is_vague and attribute.parent.isdisjoint(claim.stems) else words[:size]
    places = [place for place, word in enumerate(words) if word.stem in attribute.stems]
    return words[: places[-1] + 1] if {words[each].stem for each in places} == set(attribute.stems) else []


def _judge_attribute(
    claim: Claim, named: list[Word], attribute: _Attribute, index: SourceIndex
) -> Flaw | None:
    span, line = (named[0].start, named[-1].end), attribute.line
    stance = stance_on(claim.sentence, span)
    if stance == "unclear" or attribute.value == (stance == "affirms"):
        return None
    said = claim.text[span[0] - claim.sentence.start : span[1] - claim.sentence.start]
    strength: Strength
    if attribute.value is None:
        if attribute.in_prose:
            return None
        problem = f"The source does not say either way about “{said}”: {index.quote(line)}."
        # One word, such as "music", is too often meant in another sense.
        strength = (
            "absent"
            if stance == "affirms" and len(_split_key(line.sentence.text.partition(":")[0])) > 1
            else "doubt"
        )
        return Flaw("attribute", strength, span, problem, "Remove it, or say that it is not known.", line)
    verb = "denies" if attribute.value else "claims"
    problem = f"The draft {verb} “{said}”, but the source has {index.quote(line)}."
    strength = "doubt" if attribute.in_prose else "contradicted"
    return Flaw("attribute", strength, span, problem, "Say what the source says, or remove it.", line)


@lru_cache(maxsize=8)
def _index_attributes(index: SourceIndex) -> dict[str, list[_Attribute]]:
    """Return the sources' attributes, under each stem that can open a mention of them.

    One on which records differ is left out.
    """
    entries = [entry for line in index.lines for entry in _read_entries(line)]
    table: dict[str, list[_Attribute]] = defaultdict(list)
    if all(truth_of(entry.value) == "other" for entry in entries):
        return table
    keys = {_split_key(key) for entry in entries for key in entry.keys}
    # The first word of CarHeating and CarRadio says only what the record is about.
    prefixes = {word for word, count in Counter(key[0] for key in keys if len(key) > 1).items() if count > 1}
    labelled = {entry.line.position for entry in entries if truth_of(entry.value) != "other"}
    texts = (
        line.words
        for line in index.lines
        if line.position not in labelled and line.sentence.kind != "heading"
    )
    prose = {stem(word) for words in texts for word in [*words, *map("".join, pairwise(words))]}
    alike: dict[tuple[str, ...], list[_Entry]] = defaultdict(list)
    for entry in entries:
        alike[_attribute_name(entry.keys[-1], prefixes)].append(entry)
    for name, group in alike.items():
        values, entry = {truth_of(each.value) for each in group}, group[0]
        stems = tuple(stem(word) for word in name if word not in FUNCTION_WORDS)
        if (
            len(values) > 1
            or not stems
            or not NEGATORS.isdisjoint(name)
            or (value := values.pop()) == "other"
        ):
            continue
        joined, is_nested = (
            stem("".join(name)),
            len(entry.keys) > 1 and len(name) == 1 and entry.keys[-1].islower(),
        )
        parent = frozenset(map(stem, _attribute_name(entry.keys[-2], prefixes))) if is_nested else frozenset()
        stems = stems if len(stems) == len(name) or len(name) > 2 else (joined,)
        attribute = _Attribute(
            stems, joined, parent, value, entry.line, joined in prose or prose.issuperset(stems)
        )
        for opening in {joined, *stems}:
            table[opening] += [attribute] if len(table[opening]) < _MOST_SHARING else []
    return table


def _read_entries(line: SourceSentence) -> Iterator[_Entry]:
    """Yield the line's labelled values: a record's field, a "Label: value" line, or a row's cells."""
    sentence = line.sentence
    if sentence.field and sentence.kind == "field":
        yield from [_Entry(sentence.field.keys, sentence.field.value, line)] if sentence.field.keys else ()
    elif sentence.kind == "row":
        cells = sentence.text.split(CELL_BREAK)
        pairs = [(cells[0], cells[1])] if len(cells) == 2 else zip(sentence.columns, cells, strict=False)
        yield from (_Entry((label,), cell, line) for label, cell in pairs)
    elif size := sentence.body - sentence.start:
        yield _Entry((sentence.text[:size],), sentence.text[size:].rstrip("."), line)


@lru_cache(maxsize=4096)
def _split_key(key: str) -> tuple[str, ...]:
    return tuple(plain_words(spell_key(key)))


def _attribute_name(key: str, prefixes: set[str]) -> tuple[str, ...]:
    """Return the words of a key that name its attribute, without shared prefixes or verbs like "allows"."""
    words = _split_key(key)
    words = words[1:] if len(words) > 1 and words[0] in prefixes else words
    words = tuple(word for word in words if word not in _VERBS)
    while words and words[0] in FUNCTION_WORDS:
        words = words[1:]
    return words
