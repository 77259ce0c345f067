"""Statements that say the reverse of the source: by a negation added or dropped, or by an opposite word."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from redraft.checks.english import IDLE_WORDS, NEGATORS, stem
from redraft.checks.flaw import Flaw
from redraft.checks.reading import Index, Line, Statement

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
    declined rejected ruled yet unknown unclear
"""
_NEGATIVE = NEGATORS | frozenset(_IMPLIED.split())
_CONDITIONS = frozenset({"if", "whether", "unless", "until", "when", "but", "or", "only", "while", "whereas"})
_NO_DENIAL = ("only", "just", "limited", "matter", "doubt")
_REACH = 4


def negations(statement: Statement, near: list[Line]) -> Iterator[Flaw]:
    if not near:
        return
    words, line = [word.plain for word in statement.words], near[0]
    mine, theirs = _denials(words), _denials(line.words)
    shared = statement.stems & line.content
    others = [each for each in near[1:] if len(statement.stems & each.content) >= len(shared) - 1]
    is_copy = len(shared) >= 2 and shared == statement.stems and not others
    is_copy = (
        is_copy and 2 * len(shared) >= len(line.content) and _CONDITIONS.isdisjoint([*words, *line.words])
    )
    span = statement.start, statement.end
    if mine and all(_NEGATIVE.isdisjoint(each.words) for each in [line, *others]):
        if len(shared) >= 2:
            sure = is_copy and len(mine) == 1 and mine[0] in line.content
            problem = "The draft denies what the source states."
            yield Flaw("negation", span, problem, "Drop the negation.", line.passage, sure)
    elif not mine and _NEGATIVE.isdisjoint(words) and all(each.is_negative for each in others):
        stems = [word.stem for word in statement.words]
        denied = [each for each in theirs if each in shared and line.stems.count(each) == 1]
        if denied and 2 * len(shared) >= len(statement.stems) and _has_same_subject(denied[0], stems, line):
            problem = "The draft states what the source denies."
            sure = is_copy and len(theirs) == 1
            yield Flaw("negation", span, problem, "Restore the source's negation.", line.passage, sure)


def opposites(statement: Statement, near: list[Line], index: Index) -> Iterator[Flaw]:
    """A word that the nearest passages lack, where they have its opposite and the statement does not."""
    own = {word.stem for word in statement.words}
    for at, word in enumerate(statement.words):
        if not (rivals := _opposites_of(word.plain) & index.stems) or not (rivals := rivals - own):
            continue
        if any(word.stem in line.stems for line in near):
            continue
        around = statement.words[max(0, at - _REACH) : at + _REACH + 1]
        context = {each.stem for each in around if each.matters} - {word.stem}
        if any(each.plain in NEGATORS for each in around):
            continue
        for line in near + index.closest(context):
            places = (
                place
                for place, each in enumerate(line.stems)
                if each in rivals and not context.isdisjoint(line.stems[max(0, place - 3) : place + 4])
            )
            is_same_matter = len(statement.stems & line.content) >= min(3, len(statement.stems) - 1)
            if is_same_matter and word.stem not in line.stems and (place := next(places, None)) is not None:
                right = line.words[place]
                problem = f"The draft says “{word.written}” where the source says “{right}”."
                fix = f"Check the direction against the source's “{right}”."
                yield Flaw("opposite", (word.start, word.end), problem, fix, line.passage)
                break


def _denials(words: Sequence[str]) -> list[str]:
    """For each negation, the stem of the word that it falls on."""
    found = []
    for at, word in enumerate(words):
        following = words[at + 1 : at + 1 + _REACH] if word in NEGATORS else ()
        if following and following[0] not in _NO_DENIAL and not following[0].isdigit():
            found.append(next((stem(each) for each in following if each not in IDLE_WORDS), ""))
    return found


def _has_same_subject(denied: str, stems: list[str], line: Line) -> bool:
    """Whether a word shortly before the denied one also stands before it in the statement."""
    theirs, mine = line.stems.index(denied), stems.index(denied)
    before = line.content.intersection(line.stems[max(0, theirs - 6) : theirs])
    return not before or not before.isdisjoint(stems[max(0, mine - 6) : mine])


@lru_cache(maxsize=10_000)
def _opposites_of(word: str) -> frozenset[str]:
    found = set(_listed().get(stem(word), ()))
    if len(word) > 4:
        found |= {prefix + stem(word) for prefix in _PREFIXES}
        found |= {stem(word[len(each) :]) for each in _PREFIXES if word.startswith(each) and len(word) > 7}
    return frozenset(found)


@cache
def _listed() -> dict[str, set[str]]:
    table: dict[str, set[str]] = {}
    for entry in _OPPOSITES.replace("\n        /", " /").strip().replace("\n", ";").split(";"):
        one, other = ({stem(word) for word in side.split()} for side in entry.split("/"))
        for side, facing in ((one, other), (other, one)):
            for each in side:
                table.setdefault(each, set()).update(facing)
    return table
