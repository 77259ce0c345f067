"""Recognises a finding that an editor called a false alarm when the critic makes it again."""

from collections.abc import Sequence

from redraft.loop.defects import is_same_defect
from redraft.records import Finding, Round
from redraft.text.diff import changes_between
from redraft.text.spans import find_touching_changes, project_span, spans_overlap

_DISMISSED = "An editor called it a false alarm."


def repeats_false_alarm(finding: Finding, draft: str, request: Round) -> bool:
    """Return whether the finding repeats one that the editor dismissed.

    `finding` is anchored in `draft`, and `request` is the round that an editor sent back.
    """
    alarms = request.sent_back.false_alarms if request.sent_back else ()
    return any(_is_repeat(alarm, request.draft, finding, draft) for alarm in alarms)


def _is_repeat(alarm: Finding, old: str, finding: Finding, new: str) -> bool:
    same_words = bool(alarm.quote) and alarm.quote == finding.quote
    if alarm.span is None or finding.span is None:
        if alarm.quote or finding.quote:
            return same_words
        return alarm.problem == finding.problem or is_same_defect(alarm, finding)
    changes = changes_between(old, new)
    if not spans_overlap(project_span(alarm.span, changes), finding.span):
        # Words that occur once may have moved. The same words in a second place are another matter.
        return same_words and old.count(alarm.quote or "") == new.count(alarm.quote or "") == 1
    if find_touching_changes(alarm.span, changes):
        return same_words or is_same_defect(alarm, finding)
    return same_words or alarm.criterion in (None, finding.criterion)


def without_false_alarms(round_: Round, request: Round) -> Round:
    """Return the round with repeated false alarms marked unverified, for the loop to act on.

    This is never stored: what the critic said stays on record.
    """
    assessment = round_.assessment
    if assessment is None:
        return round_
    findings = tuple(
        each.model_copy(update={"unverified": _DISMISSED, "blocking": False})
        if repeats_false_alarm(each, round_.draft, request)
        else each
        for each in assessment.findings
    )
    criteria = tuple(
        each.model_copy(update={"verdict": "pass"}) if _is_cleared(each.criterion, findings) else each
        for each in assessment.criteria
    )
    updated = assessment.model_copy(update={"findings": findings, "criteria": criteria})
    return round_.model_copy(update={"assessment": updated})


def _is_cleared(criterion: str, findings: Sequence[Finding]) -> bool:
    own = [each for each in findings if each.criterion == criterion]
    return any(each.unverified == _DISMISSED for each in own) and not any(each.blocking for each in own)
