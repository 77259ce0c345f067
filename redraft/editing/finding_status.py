"""Follows a finding into an editor's text: it is still there, changed but not confirmed, or mended."""

from functools import lru_cache

from redraft.critics.findings import is_from_check
from redraft.editing.context import EditingContext, changes_between
from redraft.editing.marks import MarkedFinding, is_by_reviewer
from redraft.editing.recheck import recheck
from redraft.records import Assessment, Finding, Round, content_id
from redraft.text.anchor import locate
from redraft.text.sentences import sentence_spans
from redraft.text.spans import find_touching_changes, project_span, spans_overlap
from redraft.text.words import Span, terms_and_numbers

_BETWEEN_WORDS = ".,;:!? \t\r\n"


def unchanged_span(span: Span, old: str, text: str) -> Span | None:
    """Return where the span's very words are in the text, or None if they were changed."""
    changes, words = changes_between(old, text), old[slice(*span)]
    if not find_touching_changes(span, changes):
        return project_span(span, changes)
    if old.count(words) == text.count(words) == 1:
        return text.index(words), text.index(words) + len(words)
    return None


def locate_typed(finding: Finding, text: str) -> Span | None:
    """Return where the text has the words of a defect that was marked in a text which no round holds."""
    start = text.find(finding.quote) if finding.quote and is_by_reviewer(finding) else -1
    return None if start < 0 else (start, start + len(finding.quote or ""))


def place_finding(finding: Finding, span: Span, text: str) -> Finding:
    """Return the finding moved to this span, and quoting it."""
    return finding.model_copy(update={"start": span[0], "end": span[1], "quote": text[slice(*span)]})


def follow_changed_finding(
    editing: EditingContext, version: Round, marked: MarkedFinding, text: str, checked: Assessment
) -> Finding | None:
    """Return a finding whose words were changed as it stands in the text, or None if it is mended.

    Mended means that the words are gone, that a check or the critic which faulted them has cleared the
    new ones, that they are the critic's own replacement, or that the editor has said so.
    """
    finding = marked.finding
    assert finding.span
    span = _locate_replacement(finding.span, version.draft, text) or _locate_moved(
        finding.span, version.draft, text
    )
    if span is None:
        return None
    changed = place_finding(finding, span, text).model_copy(
        update={"changed_from": finding.changed_from or finding.quote, "replacement": None, "strength": None}
    )
    if is_from_check(finding) and finding.found_by in checks_run(checked):
        return next((each for each in checked.findings if is_same_finding(changed, each)), None)
    if _has_replacement(finding, span, text):
        return None
    if _is_cleared_by_check(finding.span, recheck(editing, version.draft), span, checked):
        return None
    if not is_by_reviewer(finding) and _was_judged_again(editing, version, span, text):
        return None
    return None if mend_key(changed, text) in editing.mended else changed


def _has_replacement(finding: Finding, span: Span, text: str) -> bool:
    """Return whether the very words that the critic asked for now stand at the span."""
    wanted = finding.replacement or ""
    found = locate(wanted, text, span[0]) if wanted in text else None
    return (
        found is not None
        and spans_overlap(found, span)
        and (finding.quote or "") not in text[slice(*span)].replace(wanted, "")
    )


def _locate_replacement(span: Span, old: str, text: str) -> Span | None:
    """Return what stands in the place of the span's words, or None if they were simply taken out."""
    changes = changes_between(old, text)
    start, end = project_span(span, changes)
    words, inside = text[start:end].strip(_BETWEEN_WORDS), find_touching_changes(span, changes)
    # One change may take in several deletions, and the words that are left between them.
    beside = old[changes[inside[0]].old_start : span[0]], old[span[1] : changes[inside[-1]].old_end]
    if not any(each.isalnum() for each in words) or any(words in each for each in beside):
        return None
    return text.index(words, start), start + len(text[start:end].rstrip())


def _locate_moved(span: Span, old: str, text: str) -> Span | None:
    """Return the first new passage that has most of the span's words, which were then only moved."""
    words = terms_and_numbers(old[slice(*span)])
    return next((at for at, own in _find_new_passages(old, text) if 2 * len(words & own) > len(words)), None)


@lru_cache(maxsize=8)
def _find_new_passages(old: str, text: str) -> list[tuple[Span, set[str]]]:
    """Return each sentence, or part of one, that was put into the text, with its words."""
    spans = (
        (change.new_start + start, change.new_start + end)
        for change in changes_between(old, text)
        for start, end in sentence_spans(text[change.new_start : change.new_end])
    )
    return [(span, terms_and_numbers(text[slice(*span)])) for span in spans]


def _is_cleared_by_check(old_span: Span, before: Assessment, span: Span, checked: Assessment) -> bool:
    """Return whether a check faulted most of the same words, and has nothing against the new ones."""

    def covered(other: Span) -> int:
        return min(old_span[1], other[1]) - max(old_span[0], other[0])

    sure = (each.span for each in before.findings if each.span and not each.unverified)
    faulted = any(2 * covered(each) >= old_span[1] - old_span[0] for each in sure)
    return faulted and not any(each.span and spans_overlap(each.span, span) for each in checked.findings)


def _was_judged_again(editing: EditingContext, version: Round, span: Span, text: str) -> bool:
    """Return whether the critic has judged another version that has these very words."""
    for other in {each.number: each for each in (editing.nearest(text), editing.run.final) if each}.values():
        judged = (
            other.assessment and other.assessment.verdict in ("pass", "fail") and not other.assessment.error
        )
        # With a margin, so that a word put in beside them counts as a difference.
        around = span[0] - 1, span[1] + 1
        if (
            judged
            and other is not version
            and not find_touching_changes(around, changes_between(text, other.draft))
        ):
            return True
    return False


def mend_key(finding: Finding, text: str) -> str:
    """Return a name for a changed finding that lasts only as long as its sentence stays as it is."""
    span = finding.span or (0, 0)
    sentences = [text[slice(*each)] for each in sentence_spans(text) if spans_overlap(each, span)]
    return content_id(finding.problem, sentences)


def checks_run(checked: Assessment) -> set[str]:
    """Return the `found_by` name of each check that the assessment ran."""
    return {f"{result.criterion} check" for result in checked.criteria}


def is_outdated(finding: Finding, checked: Assessment) -> bool:
    """Return whether it is a check's finding on the whole text, such as its length, that no longer holds."""
    whole = finding.span is None and is_from_check(finding) and finding.found_by in checks_run(checked)
    return whole and not any(is_same_finding(finding, other) for other in checked.findings)


def is_same_finding(one: Finding, other: Finding) -> bool:
    if one.span and other.span:
        return one.span == other.span or (
            one.criterion == other.criterion and spans_overlap(one.span, other.span)
        )
    if one.span or other.span:
        return False
    return one.problem == other.problem or (is_from_check(one) and one.found_by == other.found_by)
