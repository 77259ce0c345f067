"""A claim beside its passages, and the numbers that its risk is fitted to."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import regex

from redraft.critics.claims import citations
from redraft.local.claims import Statement, statements
from redraft.local.reading import Pair
from redraft.local.retrieval import Index, index_of, keys
from redraft.records import Task

# The words in which any writer reports, links and appraises. A source need not have them.
_COMMENTARY = frozenset(
    keys("""
    according additionally although among another appear appreciate article aspect available based because
    between certain comment complain concern consider criticize customer describe despite detail different
    disappoint discuss due during either emphasize enjoy especially even example excellent experience
    explain express feature find found generally given good great help high highlight however include
    indicate information issue known like list located long look main make many mention mixed much negative
    no not note offer one option other overall overview particularly passage people popular positive praise
    present provide quality range receive recommend refer regard report review say said seem several show
    source specific state suggest summary through use variety various way well whether within without yet
    """)
)
_OPINION = regex.compile(
    r"(?i)\b(?:review|prais|complain|critici[sz]|disappoint|appreciat|recommend|enjoy|feedback|overall)"
)
_NEGATION = regex.compile(r"(?i)\b(?:no|not|never|without|lacks?|nor|neither|unavailable)\b|n['’]t\b")
_CONTRAST = regex.compile(r"(?i)\b(?:but|while|although|though|however|and (?:it|is|has|offers|the))\b|;")


class Paired(NamedTuple):
    statement: Statement
    closest: list[int]
    """Positions in the index's facts, best first."""
    pair: Pair


def paired(task: Task, draft: str) -> tuple[Index, list[Paired]]:
    index = index_of(tuple(source.text for source in task.sources))
    claims = []
    for each in statements(draft):
        cited = {number for _, number in citations(task, draft[slice(*each.sentence)])}
        closest = index.closest(each.text, cited)
        claims.append(Paired(each, closest, (index.premise(closest), each.text)))
    return index, claims


def wording(index: Index, claim: Paired, prompt: str) -> dict[str, float]:
    """What can be told without the model."""
    premise, text = claim.pair
    asked = set(keys(prompt))
    own = [key for key in dict.fromkeys(keys(text)) if key not in _COMMENTARY]
    new = [key for key in own if key not in index and key not in asked]
    near = set(keys(premise))
    facts = [index.facts[at] for at in claim.closest]
    fields = [(fact.kind, denied) for fact in facts for denied in _mentions(fact.label, fact.kind, text)]
    return {
        "new_share": len(new) / (len(own) + 1),
        "new_number": any(key[0].isdigit() for key in new),
        "far_number": any(key[0].isdigit() and key not in near for key in own),
        "length": math.log1p(len(own)),
        "opinion": bool(_OPINION.search(text)),
        "blank_field": any(kind == "blank" for kind, _ in fields),
        "flipped_field": any(kind == ("yes" if denied else "no") for kind, denied in fields),
        "record": any(fact.kind != "prose" for fact in facts),
    }


def _mentions(label: str, kind: str, text: str) -> Sequence[bool]:
    """For each clause that names a yes-or-no field, whether it denies it."""
    if kind not in ("yes", "no", "blank"):
        return []
    names = [set(keys(label)) - _COMMENTARY, set(keys(label.replace(" ", "")))]
    clauses = (each for each in _CONTRAST.split(text) if any(n and n <= set(keys(each)) for n in names))
    return [bool(_NEGATION.search(clause)) for clause in clauses]
