"""Gives the reasons why a figure that the sources lack may still be right."""

import math
from collections.abc import Sequence

from redraft.checks.figures.compare import family_of, is_small_count, is_true_bound
from redraft.checks.figures.counterparts import Counterpart
from redraft.checks.figures.derived import may_be_derived
from redraft.checks.figures.locales import LANGUAGES
from redraft.checks.figures.lookup import FactIndex
from redraft.checks.figures.mentions import Mention

_WORKED_OUT = "It can be worked out from figures that are, though the draft does not say how."
_UNIT_FACTORS = (12, 60, 100, 1e3, 1e6)


def reason_to_doubt(
    claim: Mention, rival: Counterpart | None, operands: Sequence[Mention], facts: FactIndex
) -> str | None:
    """Return why the figure is only a doubt, or None if its absence is a fault."""
    figure, fact = claim.figure, rival and rival.fact.mention
    if not can_read(claim, facts):
        return "The checks cannot read figures in this language."
    if claim.sentence.kind == "code":
        return "It is in code, where it may only be an example."
    if fact and (
        is_true_bound(figure, fact.figure) or _is_in_range(claim, fact) or _is_rescaled(claim, fact)
    ):
        return f"It may be another way to say the source's “{fact.written}”."
    if rival and rival.is_plain:  # A fault, except as in "lost 250" for "went from 1,250 to 1,000".
        beside = [each for each in operands if each.sentence is rival.fact.mention.sentence]
        return _WORKED_OUT if len(beside) == 2 and may_be_derived(claim, beside) else None
    if is_small_count(figure) or (
        family_of(figure) == "count" and figure.values[0] in range(11) and not rival
    ):
        return "The writer may have counted."
    if claim.sentence.kind == "heading" and figure.days:
        return "In a heading, it may only date the piece."
    if figure.kind == "date" and not rival and facts.supporting(claim, any_year=True):
        return "The source gives the day, but not the year."
    if figure.kind == "time" and {claim.language, *facts.index.languages} != {"en"}:
        return "The checks cannot read a time that another language spells out."
    if family_of(figure) == "duration" and not (rival and rival.is_only) and figure.nouns[:1] != ("old",):
        return "It may be worked out from dates or times."
    if fact and claim.topic and claim.topic <= fact.topic:  # It is said of the very same thing.
        return None
    return _WORKED_OUT if may_be_derived(claim, operands) else None


def can_read(claim: Mention, facts: FactIndex) -> bool:
    """Return whether the checks can read figures in the languages of the claim and its likely sources."""
    unread = sum(share for language, share in facts.index.languages.items() if language not in LANGUAGES)
    closest = facts.index.closest(claim.context, 1) if unread else []
    if closest and 2 * len(closest[0].keys & claim.context) >= len(claim.context):
        unread = closest[0].sentence.language not in LANGUAGES
    return claim.language in LANGUAGES and unread < 0.2


def _is_in_range(claim: Mention, fact: Mention) -> bool:
    """Return whether a single amount lies inside the source's range."""
    other = fact.other_end
    if other is None or claim.other_end or family_of(claim.figure) == "year":
        return False
    if not (claim.figure.kind == other.kind == "amount" and claim.figure.unit == other.unit):
        return False
    low, high = sorted((fact.figure.values[0], other.values[0]))
    return low < claim.figure.values[0] < high


def _is_rescaled(claim: Mention, fact: Mention) -> bool:
    """Return whether a bare number under a label may be the claim's in another unit: 1200 cents for $12."""
    if not fact.label or fact.figure.unit or not claim.figure.unit or not fact.figure.values:
        return False
    low, high = sorted((claim.figure.values[0], fact.figure.values[0]))
    return any(math.isclose(low * factor, high) for factor in _UNIT_FACTORS)
