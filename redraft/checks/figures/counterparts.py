"""Finds the figure that the sources give for the same thing as a draft's."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from redraft.checks.figures.compare import are_alike, family_of, figures_agree, is_small_count
from redraft.checks.figures.lookup import Fact
from redraft.checks.figures.mentions import Mention
from redraft.evidence.words import topic_stems

_LIKELY_FIT = 0.45
"""The fit from which two figures are probably about one thing."""
_CERTAIN_FIT = 0.8
"""The fit from which two figures are plainly about one thing, if no other value comes close."""
_CLEAR_LEAD = 0.3
_DERIVING_STEMS = frozenset(
    {"total", "combin", "remain", "differ", "save", "extra", "each", "bring", "equival", "leav"}
)
"""Stems that may mark a figure as another quantity than the source's, however alike the other words."""
_SINGLES_OUT = re.compile(
    r"\b(?:one|another|some|others?|several|each|few|most|many|latest|recent|g[ai]v\w+)\b", re.I
)


class Counterpart(NamedTuple):
    """The different figure that the sources give for what a draft's figure is about."""

    fact: Fact
    is_only: bool
    """Whether no other value in the sources fits nearly as well."""
    is_plain: bool
    """Whether the source plainly gives it for the same thing."""


def find_counterpart(
    claim: Mention, related: Sequence[Fact], neighbours: Sequence[Mention]
) -> Counterpart | None:
    """Return the figure of the claim's kind whose words fit best, unless that agrees with the claim."""
    alike = _drop_list_items(claim, [fact for fact in related if _is_same_kind(claim, fact.mention)])
    fits = [(_score_fit(claim, fact.mention), fact) for fact in alike]
    # What the sentence rightly gives for something else is not what this figure should have been. Where the
    # sources have this figure too, the two may have been swapped, and the better fit decides.
    leeway = 0 if any(figures_agree(claim.figure, fact.figure) for fact in alike) else _CLEAR_LEAD / 2
    fits = [
        (fit, fact)
        for fit, fact in fits
        if not any(_accounts_for(each, fit - leeway, fact) for each in neighbours)
    ]
    if not fits:
        return None
    best, winner = max(fits, key=lambda pair: (pair[0], figures_agree(claim.figure, pair[1].figure)))
    if best < _LIKELY_FIT or figures_agree(claim.figure, winner.figure):
        return None
    known = (claim.figure, winner.figure._replace(hedge=None))
    others = [
        (fit, fact) for fit, fact in fits if not any(figures_agree(each, fact.figure) for each in known)
    ]
    is_only = best - max((fit for fit, _ in others), default=0) >= _CLEAR_LEAD
    is_only = is_only and not _is_one_of_two(claim, winner, [fact for _, fact in others])
    is_only = is_only and not _is_another_case(neighbours, winner, related)
    # A table's value is for its own row, so the claim must name that.
    if winner.mention.sentence.columns and winner.mention.subject.isdisjoint(claim.context):
        is_only = False
    return Counterpart(
        winner, is_only, is_only and best >= _CERTAIN_FIT and _is_same_quantity(claim, winner.mention)
    )


def is_misplaced(claim: Mention, rival: Counterpart, support: Sequence[Fact]) -> bool:
    """Return whether the sources have the claim's figure, but only for something else.

    The claim's words must be those that the source uses of the counterpart.
    """
    mine, theirs, owners = claim.topic, rival.fact.mention, [fact.mention for fact in support]
    if any(each.is_listed or each.other_end for each in (claim, theirs)) or is_small_count(claim.figure):
        return False
    if theirs.label:
        is_named = theirs.label <= (claim.label or {*claim.beside[0], *claim.beside[1]})
        return rival.is_plain and is_named and all(_is_another_cell(each, claim, theirs) for each in owners)
    shared = mine & theirs.topic
    if (
        claim.label
        or theirs.figure.incidental
        or len(shared) < (1 if mine == theirs.topic else max(2, 0.7 * len(mine)))
    ):
        return False
    if (
        family_of(claim.figure) == "count"
        and claim.figure.nouns
        and theirs.figure.nouns
        and not _share_a_noun(claim, theirs)
    ):
        return False
    owns = [each.topic for each in owners]
    return all(mine & own <= shared and shared - own and own - mine - theirs.topic for own in owns)


def _is_another_cell(owner: Mention, claim: Mention, rival: Mention) -> bool:
    """Return whether a labelled value is under a label, or in a row, that the claim does not name."""
    if owner.label == rival.label:
        return bool(rival.subject) and rival.subject <= claim.context and not owner.subject <= claim.context
    return bool(owner.label) and not owner.label <= claim.topic and not owner.label <= rival.label


def _score_fit(claim: Mention, fact: Mention) -> float:
    """Return how far the words around two figures are the same: about 1.5 where all are."""
    sides = sum(
        not set(mine).isdisjoint(theirs) for mine, theirs in zip(claim.beside, fact.beside, strict=True)
    )
    touching = max(sides, _share_a_noun(claim, fact))
    if not fact.label:
        return (
            0.6 * _word_overlap(claim.topic, fact.topic)
            + 0.4 * _word_overlap(claim.context, fact.context)
            + 0.25 * touching
        )
    # A value with words of its own, such as an address, is known by those.
    by_words = (
        1.5 * (fact.beside[1] == claim.beside[1])
        if len(fact.beside[1]) > 1 and not fact.sentence.columns
        else 0
    )
    # In a sentence of several figures, the label must stand by this one.
    if not claim.label and fact.label.isdisjoint((*claim.beside[0], *claim.beside[1])):
        return by_words
    said, head = fact.label & claim.topic, topic_stems(fact.label_text, fact.language)[-1:]
    # "Business" alone does not name "business stars", though "stars" does.
    if said != fact.label and len(said) < 2 and said.isdisjoint(head):
        return by_words
    named = len(said) / len(fact.label)
    whose = len(fact.subject & claim.context) / len(fact.subject) if fact.subject else 0
    return max(
        by_words, 0.3 + 0.6 * named + 0.2 * whose + 0.4 * (whose == 1) + 0.3 * _counts_label(claim, fact)
    )


def _counts_label(claim: Mention, fact: Mention) -> bool:
    return not fact.label.isdisjoint(claim.figure.nouns[:1])


def _word_overlap(mine: frozenset[str], theirs: frozenset[str]) -> float:
    """Return how much of the shorter of two sets of words the other repeats."""
    return len(mine & theirs) / max(1, min(len(mine), max(len(theirs), 3)))


def _is_same_kind(claim: Mention, fact: Mention) -> bool:
    mine, theirs = claim.figure, fact.figure
    if mine.in_name:
        return claim.beside[0][-1:] == fact.beside[0][-1:] and theirs.kind == "amount"
    if mine.kind != "amount":
        return mine.kind == theirs.kind
    if family_of(mine) == "year":
        return bool(theirs.days and theirs.days[0].year)
    # A table's or a record's bare number may have any unit.
    if theirs.kind == "amount" and any(each.label and not each.figure.unit for each in (claim, fact)):
        return True
    return theirs.kind == "amount" and (
        family_of(mine) == family_of(theirs) or bool(mine.days and theirs.days)
    )


def _drop_list_items(claim: Mention, facts: list[Fact]) -> list[Fact]:
    """Return the facts but for a record's repeated fields, unless the claim names or singles out one."""
    counts = Counter(fact.mention.label for fact in facts if fact.mention.sentence.field)
    if _SINGLES_OUT.search(claim.sentence.text) or not any(
        label and count == 1 for label, count in counts.items()
    ):
        return facts
    return [
        fact
        for fact in facts
        if not (label := fact.mention.label)
        or counts[label] < 2
        or label <= {*claim.beside[0], *claim.beside[1]}
        or fact.mention.subject & claim.context
    ]


def _is_one_of_two(claim: Mention, winner: Fact, others: Sequence[Fact]) -> bool:
    """Return whether the source's line has two such figures, and the claim does not say which it means.

    An example is "sold 310 in May and 420 in June".
    """
    fact = winner.mention
    beside = (each for each in others if each.line is winner.line and not each.figure.incidental)
    if fact.label or not any(
        each.figure.unit == fact.figure.unit and not each.mention.other_end for each in beside
    ):
        return False
    return not claim.context.issuperset(fact.topic.intersection(fact.beside[1]))


def _is_another_case(neighbours: Sequence[Mention], winner: Fact, related: Sequence[Fact]) -> bool:
    """Return whether a figure beside the claim differs from the source's too.

    "$7 for 200 GB" is another case than "$4 for 100 GB", and does not contradict it.
    """
    beside = [each.figure for each in related if each.line is winner.line and each is not winner]
    for figure in (each.figure for each in neighbours):
        alike = [each for each in beside if are_alike(figure, each)]
        if alike and not any(figures_agree(figure, each) for each in (*alike, winner.figure)):
            return True
    return False


def _is_same_quantity(claim: Mention, fact: Mention) -> bool:
    """Return whether both figures measure the same thing, so that a difference is a contradiction."""
    if (
        not _DERIVING_STEMS.isdisjoint(claim.context - fact.context)
        or fact.figure.incidental > claim.figure.in_name
    ):
        return False
    # An end of a range is not a single figure, and a word or so in common is no common subject.
    if bool(claim.other_end) != bool(fact.other_end) or (
        not fact.label and len(claim.context & fact.context) < min(2, len(claim.context))
    ):
        return False
    is_other_unit = (
        claim.figure.unit
        and claim.figure.unit != fact.figure.unit
        and family_of(claim.figure) not in ("money", "share")
    )
    if is_other_unit and not (fact.label <= claim.topic if fact.label else claim.topic <= fact.context):
        return False
    counts = (
        family_of(claim.figure) == "count" and claim.figure.nouns and not (fact.label or claim.figure.in_name)
    )
    # "One date" is usually one of the source's "10 dates", and does not contradict them.
    if counts and ((claim.figure.spelled and claim.figure.values == (1,)) or not _share_a_noun(claim, fact)):
        return False
    return (
        claim.topic <= fact.context if is_small_count(claim.figure) or is_small_count(fact.figure) else True
    )


def _accounts_for(neighbour: Mention, fit: float, fact: Fact) -> bool:
    """Return whether a neighbouring figure agrees with the fact, and fits it at least as well as `fit`."""
    return figures_agree(neighbour.figure, fact.figure) and _score_fit(neighbour, fact.mention) >= fit


def _share_a_noun(claim: Mention, fact: Mention) -> bool:
    return not set(claim.figure.nouns).isdisjoint(fact.figure.nouns)
