"""Finds statements that reverse the source: by a negation added or dropped, or by an opposite word."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import dropwhile
from typing import NamedTuple

from redraft.checks.flaw import Flaw
from redraft.checks.grounding.negation import has_negation, opens_with_verb, split_clauses
from redraft.evidence.claims import Claim
from redraft.evidence.source_index import SourceIndex, SourceSentence
from redraft.evidence.words import NEGATORS, STOP_WORDS, is_claim_word, plain_words, stem

# Each line has two sides, and any word on one is the opposite of any word on the other.
_OPPOSITES = """
    increase rise rose risen grow grew grown growth raise gain boost climb expand maximize maximise
        / decrease fall fell fallen drop decline reduce reduction lower cut shrink shrank minimize minimise
    improve enhance strengthen help / worsen weaken hinder harm damage impair
    more most higher highest maximum above / less fewer least lower lowest minimum below
    high / low ; large big larger bigger major / small smaller minor ; long longer / short shorter
    fast faster quick rapid / slow slower ; early earlier / late later
    good better best positive excellent / bad worse worst negative poor ; strong / weak
    easy simple simplify / hard difficult complex complicate ; cheap affordable / expensive costly
    win won victory / lose lost defeat ; profit gain / loss ; success succeed pass / failure fail
    accept approve agree allow permit support grant / reject refuse deny decline oppose ban forbid prohibit
    include / exclude ; add / remove ; open / close shut ; start begin began / end stop finish
    buy bought / sell sold ; import / export ; hire / fire dismiss ; arrive / depart ; enter / exit
    free / paid ; public / private ; optional voluntary / mandatory compulsory required
    permanent / temporary ; full complete / partial empty ; new modern / old outdated ; young / old
    always often / rarely seldom ; true correct / false wrong ; safe / dangerous ; guilty / innocent
    alive survive / dead die ; hot warm / cold cool ; wet / dry ; present / absent ; same similar / different
    north northern / south southern ; east eastern / west western
    inside indoor internal / outside outdoor external
    online / offline ; automatic automated / manual ; majority / minority ; create / destroy eliminate
"""
_PREFIXES = ("un", "in", "im", "ir", "il", "dis", "non")
_IMPLIED = """
    unable unlikely fail failed fails lack lacks lacking refuse refused refuses deny denied denies avoid
    prevent stop hardly barely rarely seldom little few nothing nobody instead rather unless except free
    declined rejected ruled yet unknown unclear unavailable excluded absent false
"""
_NEGATIVE = NEGATORS | frozenset(_IMPLIED.split())
_CONDITIONS = frozenset({"if", "whether", "unless", "until", "when", "only"})
_NO_DENIAL = ("only", "just", "limited", "matter", "doubt")
_REACH = 4


class _Clause(NamedTuple):
    words: list[str]
    stems: frozenset[str]
    denied: list[str]
    """For each negation, the stem that it falls on."""
    is_plain: bool
    """Whether nothing in it is denied, even by implication."""


def find_negations(claim: Claim, near: list[SourceSentence]) -> Iterator[Flaw]:
    """Yield the claim if one of its clauses adds a "not" to the source's closest, or drops one."""
    # A yes or no in a field or a cell, or a denial that leads into a list, is not in the sentence's words.
    lines = [line for line in near if line.sentence.kind == "prose" and not has_negation(line.sentence.lead)]
    words = [word.plain for word in claim.words]
    is_negative = any(not NEGATORS.isdisjoint(each) for each in (words, *(line.words for line in lines)))
    if not is_negative or claim.sentence.kind == "row" or has_negation(claim.sentence.lead):
        return
    source_clauses = [(clause, line) for line in lines for clause in _parse_clauses(line.sentence.text)]
    for mine in _parse_clauses(claim.text) if source_clauses else ():
        (best, line), *rest = sorted(source_clauses, key=lambda pair: -len(mine.stems & pair[0].stems))
        shared = mine.stems & best.stems
        if len(shared) < 2 or 2 * len(shared) < len(mine.stems):
            continue
        alike = [
            best,
            *(each for each, _ in rest if len(mine.stems & each.stems) >= len(shared) - (len(shared) > 3)),
        ]
        is_copy = shared == mine.stems and len(alike) == 1 and 2 * len(shared) >= len(best.stems)
        is_copy = is_copy and _CONDITIONS.isdisjoint([*words, *line.words])
        if mine.denied and all(each.is_plain for each in alike) and _is_stated(mine, best, shared):
            sure = is_copy and len(mine.denied) == 1 and mine.denied[0] in best.stems
            problem, fix = "The draft denies what the source states.", "Drop the negation."
        elif mine.is_plain and all(each.denied for each in alike) and _is_denied(shared, best, is_copy):
            sure = is_copy and len(best.denied) == 1 and [*map(stem, best.words)].count(best.denied[0]) == 1
            sure = sure and best.denied[0] in shared and best.words[0] not in NEGATORS - {"no"}
            problem, fix = "The draft states what the source denies.", "Restore the source's negation."
        else:
            continue
        yield Flaw("reversal", "contradicted" if sure else "doubt", claim.sentence[:2], problem, fix, line)
        return


def _is_stated(mine: _Clause, theirs: _Clause, shared: frozenset[str]) -> bool:
    """Return whether the source has what a "not" falls on, or else nearly all the rest of its clause."""
    return (len(shared) > 2 or shared == mine.stems) and (
        not theirs.stems.isdisjoint(mine.denied) or len(shared) >= 0.7 * len(mine.stems)
    )


def _is_denied(stems: frozenset[str], clause: _Clause, is_copy: bool) -> bool:
    """Return whether a "not" falls on one of the stems. In a copy, any that comes after it will do."""
    after = map(stem, dropwhile(lambda word: word not in NEGATORS, clause.words))
    return not stems.isdisjoint(after if is_copy else clause.denied)


def _parse_clauses(text: str) -> Iterator[_Clause]:
    """Yield the clauses, since a "not" reaches no further. One that opens with a verb keeps the subject."""
    subject: list[str] = []
    for part in split_clauses(text):
        words = plain_words(part)
        content = [stem(word) for word in words if is_claim_word(word)]
        inherited, subject = (subject, subject) if opens_with_verb(part) else ([], content[:1])
        yield _Clause(
            words, frozenset(inherited + content), _find_negated_stems(words), _NEGATIVE.isdisjoint(words)
        )


def find_opposites(claim: Claim, near: list[SourceSentence], index: SourceIndex) -> Iterator[Flaw]:
    """Yield a word that the closest lines lack, where they have its opposite and the claim does not."""
    own = {word.stem for word in claim.words}
    for at, word in enumerate(claim.words):
        if not (opposites := _opposites_of(word.plain) & index.stems) or not (opposites := opposites - own):
            continue
        if any(word.stem in line.stems for line in near):
            continue
        around = claim.words[max(0, at - _REACH) : at + _REACH + 1]
        context = {each.stem for each in around if each.matters} - {word.stem}
        if any(each.plain in NEGATORS for each in around):
            continue
        for line in near + index.closest(context):
            places = (
                place
                for place, each in enumerate(line.stems)
                if each in opposites and not context.isdisjoint(line.stems[max(0, place - 3) : place + 4])
            )
            is_same_matter = len(claim.stems & line.content) >= min(3, len(claim.stems) - 1)
            if is_same_matter and word.stem not in line.stems and (place := next(places, None)) is not None:
                right = line.words[place]
                problem = f"The draft says “{word.written}” where the source says “{right}”."
                fix = f"Check the direction against the source's “{right}”."
                yield Flaw("reversal", "doubt", (word.start, word.end), problem, fix, line)
                break


def _find_negated_stems(words: Sequence[str]) -> list[str]:
    """Return, for each negation, the stem of the word that it falls on."""
    found = []
    for at, word in enumerate(words):
        following = words[at + 1 : at + 1 + _REACH] if word in NEGATORS else ()
        if following and following[0] not in _NO_DENIAL and not following[0].isdigit():
            found.append(next((stem(each) for each in following if each not in STOP_WORDS), ""))
    return found


@lru_cache(maxsize=10_000)
def _opposites_of(word: str) -> frozenset[str]:
    found = set(_read_opposites().get(stem(word), ()))
    if len(word) > 4:
        found |= {prefix + stem(word) for prefix in _PREFIXES}
        found |= {stem(word[len(each) :]) for each in _PREFIXES if word.startswith(each) and len(word) > 7}
    return frozenset(found)


@cache
def _read_opposites() -> dict[str, set[str]]:
    table: dict[str, set[str]] = {}
    for entry in _OPPOSITES.replace("\n        /", " /").strip().replace("\n", ";").split(";"):
        one, other = ({stem(word) for word in side.split()} for side in entry.split("/"))
        for side, facing in ((one, other), (other, one)):
            for each in side:
                table.setdefault(each, set()).update(facing)
    return table
