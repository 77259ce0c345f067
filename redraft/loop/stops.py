"""The stop rules, in the order in which they are tried."""

from collections.abc import Sequence
from itertools import pairwise

from redraft.critics.findings import is_material, rank_material_findings
from redraft.loop.budget import Meter
from redraft.loop.defects import is_same_defect
from redraft.loop.history import RunHistory, assessment_of
from redraft.loop.same_draft import find_same_draft
from redraft.loop.targets import set_aside_positions
from redraft.records import Assessment, Limits, Rubric, Stop, StopReason
from redraft.records.base import MAX_ROUNDS
from redraft.records.wording import format_count


def first_stop(history: RunHistory, targets: Sequence[int], rubric: Rubric, meter: Meter) -> Stop | None:
    """Return the stop of the first rule that holds, or None to go on revising.

    `targets` are the kept draft's findings that the reviser would take on next.
    """
    at_limit = _stop_if_out_of_revisions(history, rubric.limits)
    return (
        meter.cancellation()
        or (meter.failure(history.error) if history.error else None)
        or (None if history.instructions else _stop_if_nothing_to_revise(history, rubric))
        # A finding that will not go is set aside, and ends the run only if there is no other to go on to.
        or (_stop_if_stuck(history, rubric) if at_limit or not targets else None)
        or (None if history.instructions or targets else _stop_for_a_person(history, rubric))
        or _stop_if_plateau(history, rubric)
        or meter.over_budget()
        or at_limit
    )


def _stop(reason: StopReason, detail: str | None) -> Stop:
    return Stop(reason=reason, detail=detail)


def _stop_if_nothing_to_revise(history: RunHistory, rubric: Rubric) -> Stop | None:
    kept = assessment_of(history.kept)
    return _stop_if_passed(kept) or _stop_if_unsure(kept) or _stop_if_only_false_alarms(history, rubric)


def _stop_if_stuck(history: RunHistory, rubric: Rubric) -> Stop | None:
    return (
        _stop_if_draft_repeats(history)
        or _stop_if_defect_returns(history, rubric)
        or _stop_if_defect_persists(history)
        or _stop_if_out_of_patience(history, rubric.limits)
    )


def _stop_if_only_false_alarms(history: RunHistory, rubric: Rubric) -> Stop | None:
    """Stop for a person if the only material findings are false alarms.

    This is not a pass: the critic still fails the draft, and its figures must say so.
    """
    found, remaining = (
        assessment_of(each).findings for each in (history.kept, history.dismiss_false_alarms(history.kept))
    )
    if found == remaining or any(is_material(finding, rubric) for finding in remaining):
        return None
    return _stop("needs_human", "The critic faults only what an editor called a false alarm.")


def _stop_if_passed(kept: Assessment) -> Stop | None:
    if kept.verdict != "pass":
        return None
    if kept.confirmed_by:
        return _stop("verified_success", f"The pass was confirmed by {kept.confirmed_by}.")
    return _stop("no_material_defect", "The critic found nothing that needs a rewrite.")


def _stop_if_unsure(kept: Assessment) -> Stop | None:
    if kept.verdict == "fail":
        return None
    if kept.missing:
        return _stop("needs_evidence", f"Missing: {'; '.join(text.rstrip('.') for text in kept.missing)}.")
    return _stop("needs_human", kept.reason)


def _stop_for_a_person(history: RunHistory, rubric: Rubric) -> Stop:
    kept = assessment_of(history.kept)
    if not rank_material_findings(kept.findings, rubric) and kept.critique:  # It fails on its score alone.
        return _stop("needs_human", kept.critique)
    if not (aside := sorted(set_aside_positions(history, rubric))):
        return _stop("needs_human", "The reviser can mend none of the remaining findings.")
    first = kept.findings[aside[0]].problem
    lead = (
        f"The reviser declined or could not mend {format_count(len(aside), 'finding')}, "
        "set aside for a person."
    )
    return _stop("needs_human", f"{lead} {'The first: ' if aside[1:] else ''}{first}")


def _stop_if_draft_repeats(history: RunHistory) -> Stop | None:
    latest = history.since_restart[-1]
    twin = find_same_draft(history, latest.draft, latest.number)
    # After other revisions, a draft that comes back unchanged only says that the rest were declined.
    if twin is history.kept and (latest.declined or len(history.since_restart) > 2):
        return None
    return _stop("repeated_draft", f"v{latest.number} is the same as v{twin.number}.") if twin else None


def _stop_if_defect_returns(history: RunHistory, rubric: Rubric) -> Stop | None:
    latest = history.dismiss_false_alarms(history.since_restart[-1])
    for finding in (assessment_of(latest).findings[position] for position in latest.came_back):
        if is_material(finding, rubric):
            return _stop(
                "repeated_defect", f"A mended defect came back in v{latest.number}: {finding.problem}"
            )
    return None


def _stop_if_defect_persists(history: RunHistory) -> Stop | None:
    """Stop if a defect has outlasted two revisions that were asked to mend it.

    Only kept revisions count. Refused ones use up the patience, which is another stop reason.
    """
    survivors = [
        [
            history.parent_findings(round_)[position]
            for position in round_.targets
            if position in round_.persists
        ]
        for round_ in history.since_restart
        # A reviser that mends some of what it is given is not stuck.
        if round_.kept and set(round_.targets).isdisjoint(round_.resolved)
    ]
    for finding in survivors[-1] if survivors else ():
        if any(is_same_defect(finding, other) for earlier in survivors[:-1] for other in earlier):
            return _stop("repeated_defect", f"A defect has outlasted two revisions: {finding.problem}")
    return None


def _stop_if_out_of_patience(history: RunHistory, limits: Limits) -> Stop | None:
    if len(history.refused) < limits.patience:
        return None
    refused = ", ".join(f"v{round_.number}" for round_ in history.refused)
    return _stop("revision_not_better", f"The gate refused {refused}, so v{history.kept.number} stands.")


def _stop_if_plateau(history: RunHistory, rubric: Rubric) -> Stop | None:
    """Stop where the score stands still, unless the findings are getting fewer."""
    limits, recent = (
        rubric.limits,
        [assessment_of(round_) for round_ in history.since_restart if round_.kept][-3:],
    )
    scores, faults = (
        [each.score for each in recent],
        [len(rank_material_findings(each.findings, rubric)) for each in recent],
    )
    gains = [round(new - old, 9) for old, new in pairwise(scores) if old is not None and new is not None]
    if len(gains) < 2 or max(gains) >= limits.epsilon or faults[-1] < faults[0]:
        return None
    return _stop("plateau", f"The last two kept revisions each gained less than {limits.epsilon:g}.")


def _stop_if_out_of_revisions(history: RunHistory, limits: Limits) -> Stop | None:
    if history.revision_count >= limits.max_revisions and not history.owes_revision:
        return _stop("max_revisions", f"The limit on revisions, {limits.max_revisions}, is reached.")
    if len(history.rounds) >= MAX_ROUNDS:
        return _stop("max_revisions", f"A run may have {MAX_ROUNDS} rounds.")
    return None
