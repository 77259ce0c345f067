"""Chooses the findings that the next revision takes on, and those that are set aside for a person."""

import math
from collections.abc import Iterator, Sequence

from redraft.critics.findings import rank_material_findings
from redraft.loop.defects import introduced_findings, match_findings
from redraft.loop.history import RunHistory, assessment_of
from redraft.loop.same_draft import find_same_draft
from redraft.records import Finding, Round, Rubric
from redraft.text.diff import changes_between
from redraft.text.sentences import sentence_spans
from redraft.text.spans import project_span, spans_overlap
from redraft.text.words import count_words

LONG_DRAFT = 250
"""The word count from which a revision takes several findings, and is asked for as edits."""
_MOST_AT_ONCE = 12


def is_long(draft: str) -> bool:
    return count_words(draft) >= LONG_DRAFT


def open_positions(history: RunHistory, rubric: Rubric) -> list[int]:
    """Return the positions of the kept draft's material findings that are not set aside, worst first."""
    aside = set_aside_positions(history, rubric)
    return [
        at
        for at in rank_material_findings(
            assessment_of(history.dismiss_false_alarms(history.kept)).findings, rubric
        )
        if at not in aside
    ]


def set_aside_positions(history: RunHistory, rubric: Rubric) -> set[int]:
    """Return the positions of the kept draft's findings that the reviser declined or could not mend."""
    findings, given_up = assessment_of(history.kept).findings, list(_find_given_up(history, rubric))
    return set(match_findings(given_up, findings).values()) | {
        at for at, each in enumerate(findings) if each in given_up
    }


def next_targets(
    order: Sequence[int], history: RunHistory, rubric: Rubric, is_free: bool = False
) -> tuple[int, ...]:
    """Return those of the findings in `order` that one revision should take on. Rules are `is_free`."""
    count = _count_targets(len(order), history, rubric, is_free)
    if history.refused and len((last := history.refused[-1]).targets) > 1 and set(order) >= set(last.targets):
        # The others should not be lost for the sake of the one that spoilt the revision.
        blamed = _find_blamed(history, last, rubric)
        order = sorted(order, key=blamed.__contains__)
        count = min(count, len(last.targets) - len(blamed) or math.ceil(len(last.targets) / 2))
    return tuple(order[:count])


def _count_targets(waiting: int, history: RunHistory, rubric: Rubric, is_free: bool) -> int:
    limits = rubric.limits
    if limits.top_k:
        return limits.top_k
    share = math.ceil(waiting / max(1, limits.max_revisions - history.revision_count))
    if is_long(history.kept.draft):
        return max(_MOST_AT_ONCE, share)
    # One at a time is easiest to review. But rounds that went on false alarms must not starve the rest.
    return share if set_aside_positions(history, rubric) or is_free else 1


def _find_given_up(history: RunHistory, rubric: Rubric) -> Iterator[Finding]:
    """Yield the findings that the reviser declined, or has tried and failed to mend."""
    refused: list[Finding] = []
    survived: list[Finding] = []
    for round_ in (each for each in history.since_restart if each.is_revision):
        before = history.parent_findings(round_)
        asked = [before[at] for at in round_.targets]
        yield from (before[each.finding] for each in round_.declined)
        if find_same_draft(history, round_.draft, round_.number):
            yield from asked
        elif not round_.kept:
            blamed = [before[at] for at in _find_blamed(history, round_, rubric)]
            refused += blamed
            yield from (each for each in blamed if refused.count(each) >= rubric.limits.patience)
        else:
            yield from (assessment_of(round_).findings[at] for at in round_.came_back)
            # A reviser that mends some of what it is given may yet get to the rest.
            if set(round_.targets).isdisjoint(round_.resolved):
                yield from (asked[at] for at in match_findings(asked, survived))
                survived += asked


def _find_blamed(history: RunHistory, refused: Round, rubric: Rubric) -> list[int]:
    """Return the targets in whose sentences the refused revision made a new defect, or else all of them."""
    parent = history.parent(refused)
    if parent is None or len(refused.targets) < 2:
        return list(refused.targets)
    made = [each.span for each in introduced_findings(parent, refused, rubric) if each.span]
    spoilt = [
        span for span in sentence_spans(refused.draft) if any(spans_overlap(span, each) for each in made)
    ]
    changes, findings = changes_between(parent.draft, refused.draft), assessment_of(parent).findings
    places = ((at, project_span(span, changes)) for at in refused.targets if (span := findings[at].span))
    return [at for at, place in places if any(spans_overlap(place, each) for each in spoilt)] or list(
        refused.targets
    )
