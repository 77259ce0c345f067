"""Suggests what is wrong from the way that runs ended. These are rules of thumb, not tests."""

from collections.abc import Iterator
from typing import NamedTuple

from redraft.analysis.overview.outcomes import LoopOutcomes, Outcomes, ReviewOutcomes
from redraft.records import UNRECORDED

MIN_RUNS = 5
MIN_DISAGREEMENTS = 3
MANY = 0.25
"""The share that counts as a pattern for something that should be rare."""


class Pattern(NamedTuple):
    """A suggestion and its evidence. It holds our wording and counts, never a user's text."""

    suggests: str
    evidence: str
    warning: bool = True


class StopPattern(NamedTuple):
    """A suggestion to make when more than the share `above` of runs stop for these reasons."""

    reasons: tuple[str, ...]
    suggests: str
    ended: str
    above: float = 0.5


STOP_PATTERNS = (
    StopPattern(
        ("model_error",),
        "Model calls are failing, so check the endpoint and its replies first.",
        "ended on a failed call or an unusable reply",
        above=MANY,
    ),
    StopPattern(
        ("revision_not_better",),
        "The reviser cannot fix what the critic finds.",
        "stopped because their revisions were no better",
    ),
    StopPattern(
        ("max_revisions",),
        "The stopping rules are weak, or the rubric is unstable.",
        "kept going until the revision limit",
    ),
    StopPattern(
        ("repeated_draft", "repeated_defect"),
        "The loop is going in circles.",
        "stopped on a repeated draft or a defect that would not go",
    ),
    StopPattern(("plateau",), "Revising stops paying before drafts pass.", "levelled off"),
    StopPattern(("needs_evidence",), "The tasks need better sources.", "stopped for want of evidence"),
    StopPattern(
        ("needs_human",), "The loop leaves most of the work to an editor.", "were handed to a person"
    ),
    StopPattern(
        ("cost_budget", "latency_budget"),
        "The budgets are too tight for these tasks.",
        "ran out of money, tokens or time",
    ),
)


def find_patterns(outcomes: Outcomes) -> tuple[Pattern, ...]:
    """Return at least one pattern. Those about the critic come first, since all else rests on it."""
    found = (*_critic_patterns(outcomes.review), *_stop_patterns(outcomes.loop))
    return found or (_default_pattern(outcomes),)


def _is_often_wrong(wrong: int, right: int) -> bool:
    return wrong >= MIN_DISAGREEMENTS and wrong >= MANY * (wrong + right)


def _critic_patterns(review: ReviewOutcomes) -> Iterator[Pattern]:
    finals, drafts = review.no_defect_finals, review.drafts
    if _is_often_wrong(finals.fn, finals.tn):
        yield Pattern(
            "The critic looks complacent.",
            f"Of {finals.n:,} reviewed runs that ended on no material defect, {finals.fn:,} failed review.",
        )
    elif _is_often_wrong(drafts.fn, drafts.tn):
        yield Pattern(
            "The critic looks complacent.",
            f"Of {drafts.fn + drafts.tn:,} reviewed drafts that it passed, {drafts.fn:,} failed review.",
        )
    if _is_often_wrong(drafts.fp, drafts.tp):
        yield Pattern(
            "The critic raises false alarms.",
            f"Of {drafts.fp + drafts.tp:,} reviewed drafts that it failed, {drafts.fp:,} passed review.",
        )


def _count_recorded(loop: LoopOutcomes) -> int:
    """Count the runs that have a stop reason."""
    return loop.runs - loop.stops[None] - loop.stops[UNRECORDED]


def _stop_patterns(loop: LoopOutcomes) -> Iterator[Pattern]:
    recorded = _count_recorded(loop)
    if recorded < MIN_RUNS:
        return
    for rule in STOP_PATTERNS:
        count = sum(loop.stops[reason] for reason in rule.reasons)
        if count <= rule.above * recorded:
            continue
        # A limit of 0 also stops with `max_revisions`, and says nothing about the stopping rules.
        if "max_revisions" in rule.reasons and not loop.total_revisions:
            yield Pattern("These runs were only assessed.", "Allow revisions to see the loop work.", False)
        else:
            yield Pattern(rule.suggests, f"{count:,} of {recorded:,} runs with a stop reason {rule.ended}.")


def _default_pattern(outcomes: Outcomes) -> Pattern:
    loop, reviewed = outcomes.loop, outcomes.review.drafts.n
    recorded = _count_recorded(loop)
    passed = loop.stops["verified_success"] + loop.stops["no_material_defect"]
    if not recorded and loop.stops[UNRECORDED]:
        return Pattern(
            "These runs do not say why they stopped.",
            "Include a stop reason when you import, to see what the pattern suggests.",
            False,
        )
    if recorded < MIN_RUNS:
        return Pattern("It is too early to see a pattern.", f"That takes {MIN_RUNS} finished runs.", False)
    if passed > recorded / 2 and not reviewed:
        return Pattern(
            "Most runs pass, but only on the critic's word.",
            f"{passed:,} of {recorded:,} ended in a pass. Review some to learn whether it is right.",
            False,
        )
    return Pattern(
        "Nothing stands out.",
        f"{passed:,} of {recorded:,} runs with a stop reason ended in a pass, and no known fault dominates.",
        False,
    )
