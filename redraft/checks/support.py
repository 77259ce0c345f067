"""Each statement beside the sources: what is flawed in it, and how well its words are borne out."""

import math
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from redraft.checks.attributes import attributes
from redraft.checks.derived import is_derived
from redraft.checks.evidence import evidence_for
from redraft.checks.fields import fields
from redraft.checks.figures import claims_in, is_small_count
from redraft.checks.flaw import Flaw
from redraft.checks.habits import is_chatter
from redraft.checks.hours import hours
from redraft.checks.mentions import Mention
from redraft.checks.names import names, quotations
from redraft.checks.polarity import negations, opposites
from redraft.checks.reading import (
    Index,
    Line,
    Statement,
    Word,
    in_english,
    index_for,
    prompt_index,
    statements,
)
from redraft.checks.siblings import siblings
from redraft.checks.silence import admits_silence
from redraft.records import Task

_POLITE = (
    r"(?:thanks?|dear|hi|hello|(?:kind|best|warm) (?:regards|wishes)|(?:I|we)(?: am| are|['’]m|['’]re) sorry"
    r"|(?:please )?(?:do )?(?:get in touch|let (?:me|us) know)|(?:I|we) hope (?:this|that) helps)\b"
    r"(?!(?<=thanks) to\b)[^,;:\d]{0,60}"
)
_COURTESY = re.compile(rf"{_POLITE}(?:, (?:and )?{_POLITE})?[,.!]?", re.IGNORECASE)
_SWEEPING = frozenset({"only", "except", "but", "exclusively", "solely", "all", "always", "first"})


class Weighed(NamedTuple):
    statement: Statement
    near: list[Line]
    """The closest lines of the sources, the closest first."""
    new: list[Word]
    """The words that neither the sources nor the task have."""
    flaws: list[Flaw]
    measures: dict[str, float]


@lru_cache(maxsize=8)
def is_readable(task: Task, draft: str) -> bool:
    """Whether the draft and the sources are in the one language whose words the checks can weigh."""
    return in_english(draft) and index_for(task).is_english


@lru_cache(maxsize=8)
def weighed(task: Task, draft: str) -> list[Weighed]:
    """The statements that claim something."""
    index, asked = index_for(task), prompt_index(task.prompt)
    every, readable = _without_sound_figures(task, draft, index), is_readable(task, draft)
    placed, starts = defaultdict(list), [each.start for each in every]
    quoted = () if fields(draft) else quotations(draft, index, asked)
    for flaw in chain(quoted, _counts(task, draft)) if readable else ():
        placed[max(0, bisect_right(starts, flaw.span[0]) - 1)].append(flaw)
    found = []
    for at, statement in enumerate(every):
        if not placed[at] and not _claims_something(statement):
            continue
        near = index.closest(statement.stems)
        flaws = placed[at] + _flaws(draft, statement, near, index, asked) if readable else []
        new = _new_words(statement, index, asked)
        found.append(Weighed(statement, near, new, flaws, _measures(statement, near, new, flaws, index)))
    return found


def _counts(task: Task, draft: str) -> Iterator[Flaw]:
    """The small counts that the figures check lets by, since the writer may have counted."""
    for claim, neighbours in claims_in(draft):
        figure = claim.figure
        if is_small_count(figure) and figure.values[0] > 2 and not _is_borne_out(task, claim, neighbours):
            problem = f"The source does not give the count “{claim.written}”."
            yield Flaw("count", figure[:2], problem, "Count them in the source.")


def _is_borne_out(task: Task, claim: Mention, neighbours: list[Mention]) -> bool:
    evidence = evidence_for(task)
    return evidence.supports(claim) or is_derived(claim, neighbours, evidence)


def _without_sound_figures(task: Task, draft: str, index: Index) -> list[Statement]:
    """The words of "half past seven" need not be in a source that says 19:30."""
    spans = (
        claim.figure[:2]
        for claim, neighbours in claims_in(draft)
        if any(map(str.isalpha, claim.written)) and _is_borne_out(task, claim, neighbours)
    )
    if not (sound := {at for span in spans for at in range(*span)}):
        return statements(draft)

    def weighed_as(word: Word) -> Word:
        return word._replace(matters=False) if word.start in sound and not index.has(word) else word

    return [each._replace(words=list(map(weighed_as, each.words))) for each in statements(draft)]


def _claims_something(statement: Statement) -> bool:
    is_aside = statement.text.rstrip("*").endswith(":") or _COURTESY.fullmatch(statement.text)
    return bool(statement.stems) and not (
        is_aside or is_chatter(statement.text) or admits_silence(statement.text)
    )


def _flaws(draft: str, statement: Statement, near: list[Line], index: Index, asked: Index) -> list[Flaw]:
    if not in_english(statement.text):
        return []
    recorded = [*attributes(draft, statement, index), *hours(statement, index)]
    prose = [line for line in near if not fields(index.texts[line.source - 1])]
    return [
        *recorded,
        *names(draft, statement, near, index, asked),
        *siblings(statement, index),
        *negations(statement, prose),
        *opposites(statement, near, index),
    ]


def _new_words(statement: Statement, index: Index, asked: Index) -> list[Word]:
    words = statement.words
    halves = {word for a, b in pairwise(words) if a.plain + b.plain in index.stems for word in (a, b)}
    return [
        word
        for word in words
        if word.matters
        and not (index.has(word) or asked.has(word) or word in halves)
        and not (len(word.stem) >= 5 and word.stem[:5] in index.openings)
    ]


def _measures(
    statement: Statement, near: list[Line], new: list[Word], flaws: list[Flaw], index: Index
) -> dict[str, float]:
    """Shares are damped, since two or three words prove little."""
    content = [word for word in statement.words if word.matters]
    runs = [len(list(run)) for is_new, run in groupby(content, key=set(new).__contains__) if is_new]
    close = frozenset().union(*(line.content for line in near))
    pairs = list(pairwise(word.stem for word in statement.words))
    # A figure that the nearest passages share ties the statement to them, as a word does.
    anchors = len(
        {word.plain for word in statement.words if word.plain.isdigit()}
        & {each for line in near for each in line.words}
    )
    added = {word.plain for word in statement.words}.difference(*(line.words for line in near))
    doubted = {flaw.kind for flaw in flaws if not flaw.sure}
    return {
        "new_run": math.log1p(max(runs, default=0)),
        "far_words": sum(word.stem not in close for word in content) / (len(content) + 2 + 2 * anchors),
        "new_pairs": sum(pair not in index.pairs for pair in pairs) / (len(pairs) + 2),
        "name": float(not doubted.isdisjoint({"name", "quotation"})),
        "reversal": float(not doubted.isdisjoint({"negation", "opposite"})),
        "mismatch": float(not doubted.isdisjoint({"attribute", "hours", "count", "sibling"})),
        "sweeping": float(not added.isdisjoint(_SWEEPING)),
    }
