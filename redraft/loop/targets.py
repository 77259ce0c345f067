"""Chooses the findings that the next revision takes on, and those that are set aside for a person."""

import math
from collections.abc import Iterator, Sequence

from redraft.critics.findings import worst_first
from redraft.loop.defects import introduced, pair_up
from redraft.loop.history import Trail, judgement
from redraft.records import Finding, Round, Rubric
from redraft.text.diff import changes_between
from redraft.text.sentences import sentence_spans
from redraft.text.spans import overlap, projected
from redraft.text.words import count_words

LONG_DRAFT = 250
"""The word count from which a revision takes several findings, and is asked for as edits."""
_MOST_AT_ONCE = 12


def is_long(draft: str) -> bool:
    return count_words(draft) >= LONG_DRAFT


def open_findings(trail: Trail, rubric: Rubric) -> list[int]:
    """Return the positions of the kept draft's material findings that are not set aside, worst first."""
    aside = set_aside(trail, rubric)
    return [at for at in worst_first(judgement(trail.heeded(trail.kept)).findings, rubric) if at not in aside]


def set_aside(trail: Trail, rubric: Rubric) -> set[int]:
    """Return the positions of the kept draft's findings that the reviser declined or could not mend."""
    findings, given_up = judgement(trail.kept).findings, list(_find_given_up(trail, rubric))
    return set(pair_up(given_up, findings).values()) | {
        at for at, each in enumerate(findings) if each in given_up
    }


def next_targets(
    order: Sequence[int], trail: Trail, rubric: Rubric, is_free: bool = False
) -> tuple[int, ...]:
    """Return those of the findings in `order` that one revision should take on. Rules are `is_free`."""
    count = _count_targets(len(order), trail, rubric, is_free)
    if trail.refused and len((last := trail.refused[-1]).targets) > 1 and set(order) >= set(last.targets):
        # The others should not be lost for the sake of the one that spoilt the revision.
        blamed = _find_blamed(trail, last, rubric)
        order = sorted(order, key=blamed.__contains__)
        count = min(count, len(last.targets) - len(blamed) or math.ceil(len(last.targets) / 2))
    return tuple(order[:count])


def _count_targets(waiting: int, trail: Trail, rubric: Rubric, is_free: bool) -> int:
    limits = rubric.limits
    if limits.top_k:
        return limits.top_k
    share = math.ceil(waiting / max(1, limits.max_revisions - trail.revision_count))
    if is_long(trail.kept.draft):
        return max(_MOST_AT_ONCE, share)
    # One at a time is easiest to review. But rounds that went on false alarms must not starve the rest.
    return share if set_aside(trail, rubric) or is_free else 1


def _find_given_up(trail: Trail, rubric: Rubric) -> Iterator[Finding]:
    """Yield the findings that the reviser declined, or has tried and failed to mend."""
    refused: list[Finding] = []
    survived: list[Finding] = []
    for round_ in (each for each in trail.stretch if each.is_revision):
        before = trail.parent_findings(round_)
        asked = [before[at] for at in round_.targets]
        yield from (before[each.finding] for each in round_.declined)
        if trail.twin(round_.draft, round_.number):
            yield from asked
        elif not round_.kept:
            blamed = [before[at] for at in _find_blamed(trail, round_, rubric)]
            refused += blamed
            yield from (each for each in blamed if refused.count(each) >= rubric.limits.patience)
        else:
            yield from (judgement(round_).findings[at] for at in round_.came_back)
            # A reviser that mends some of what it is given may yet get to the rest.
            if set(round_.targets).isdisjoint(round_.resolved):
                yield from (asked[at] for at in pair_up(asked, survived))
                survived += asked


def _find_blamed(trail: Trail, refused: Round, rubric: Rubric) -> list[int]:
    """Return the targets in whose sentences the refused revision made a new defect, or else all of them."""
    parent = trail.parent(refused)
    if parent is None or len(refused.targets) < 2:
        return list(refused.targets)
    made = [each.span for each in introduced(parent, refused, rubric) if each.span]
    spoilt = [span for span in sentence_spans(refused.draft) if any(overlap(span, each) for each in made)]
    changes, findings = changes_between(parent.draft, refused.draft), judgement(parent).findings
    places = ((at, projected(span, changes)) for at in refused.targets if (span := findings[at].span))
    return [at for at, place in places if any(overlap(place, each) for each in spoilt)] or list(
        refused.targets
    )
