"""Builds the round that the loop resumes from, out of an editor's text, note and marks."""

from collections.abc import Iterator, Sequence

from redraft.editing.context import EditingContext, changes_between
from redraft.editing.finding_status import (
    follow_changed_finding,
    is_outdated,
    is_same_finding,
    locate_typed,
    mend_key,
    unchanged_span,
)
from redraft.editing.marks import MarkedFinding
from redraft.editing.recheck import recheck
from redraft.records import Decision, Finding, Round, SentBack, content_id
from redraft.text.diff import Change, change_ratio
from redraft.text.spans import find_touching_changes, project_span
from redraft.text.words import Span


def build_editor_round(editing: EditingContext, decision: Decision) -> Round:
    """Return the editor's text as a new round. It is unassessed: the loop has it judged as usual."""
    run, text = editing.run, decision.text or ""
    parent = editing.nearest(text) if decision.version is None else run.round(decision.version)
    marks = _keep_latest(list(_collect_marks(editing, text)))
    sent_back = SentBack(
        decision=decision.id,
        reviewer=decision.reviewer,
        note=(decision.note or "").strip() or None,
        findings=tuple(each.finding for each in marks if each.confirmed),
        false_alarms=tuple(each.finding for each in marks if each.dismissed),
    )
    return Round(
        number=run.rounds[-1].number + 1,
        parent=parent.number if parent else None,
        draft=text,
        author="editor",
        sent_back=sent_back,
        change_ratio=round(change_ratio(parent.draft, text), 4) if parent else None,
    )


def _collect_marks(editing: EditingContext, text: str) -> Iterator[MarkedFinding]:
    """Yield what people said of any version, oldest first, less the defects that the text has mended."""
    checked = recheck(editing, text)
    for round_ in editing.run.rounds:
        for position, marked in enumerate(editing.marks(round_)):
            if marked.mark is None:
                continue
            finding = marked.finding
            if finding.span is None:
                mended = is_outdated(finding, checked) or _is_omission_mended(
                    editing, round_, position, finding, text
                )
                if marked.dismissed or not (mended or mend_key(finding, text) in editing.mended):
                    yield marked._replace(finding=_reanchor(finding, locate_typed(finding, text), text))
            elif span := unchanged_span(finding.span, round_.draft, text):
                yield marked._replace(finding=_reanchor(finding, span, text))
            elif marked.dismissed:
                changes = changes_between(round_.draft, text)
                span = (
                    project_span(finding.span, changes)
                    if _is_mostly_unchanged(finding.span, changes)
                    else None
                )
                yield marked._replace(finding=_reanchor(finding, span, text))
            elif changed := follow_changed_finding(editing, round_, marked, text, checked):
                yield marked._replace(finding=_reanchor(changed, changed.span, text))


def _is_mostly_unchanged(span: Span, changes: Sequence[Change]) -> bool:
    inside = (changes[at] for at in find_touching_changes(span, changes))
    altered = sum(max(each.old_end - each.old_start, each.new_end - each.new_start) for each in inside)
    return altered * 4 < span[1] - span[0]


def _is_omission_mended(
    editing: EditingContext, round_: Round, position: int, omission: Finding, text: str
) -> bool:
    """Return whether an omission counts as mended in the text.

    No words show this, so an omission is sent unless the critic saw it go or it was acted on before.
    """
    if text == round_.draft:
        return False
    asked = [
        each
        for each in editing.run.rounds
        if each.sent_back and any(is_same_finding(omission, other) for other in each.sent_back.findings)
        if each.number > round_.number
    ]
    if asked:
        return text != asked[-1].draft
    version = editing.nearest(text)
    return any(
        each.parent == round_.number and position in each.resolved
        for each in (version, *editing.lineage(version))
    )


def _reanchor(finding: Finding, span: Span | None, text: str) -> Finding:
    """Anchor the finding in the text. A person has vouched for it, so it is not unverified or stale."""
    start, end = span or (None, None)
    place = {"start": start, "end": end, "quote": text[start:end] if span else finding.quote}
    cleared: dict[str, object] = {
        "unverified": None,
        "stale": False,
        "meta": {},
        "draft_id": content_id(text),
    }
    return finding.model_copy(update=place | cleared)


def _keep_latest(marks: Sequence[MarkedFinding]) -> list[MarkedFinding]:
    """Keep only the last mark of a defect that was marked on several versions."""

    def replaces(later: MarkedFinding, earlier: MarkedFinding) -> bool:
        one, other = later.finding, earlier.finding
        alike = (one.problem, one.criterion) == (other.problem, other.criterion)
        return alike and (one.span, one.quote) == (other.span, other.quote)

    return [
        each for at, each in enumerate(marks) if not any(replaces(other, each) for other in marks[at + 1 :])
    ]
