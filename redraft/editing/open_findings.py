"""Finds what is still wrong with a text that an editor has merged or retyped."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from redraft.editing.context import EditingContext, changes_between
from redraft.editing.finding_status import (
    checks_run,
    follow_changed_finding,
    is_outdated,
    is_same_finding,
    locate_typed,
    mend_key,
    place_finding,
    unchanged_span,
)
from redraft.editing.marks import MarkedFinding, is_by_reviewer
from redraft.records import Assessment, Finding, Round
from redraft.text.spans import find_touching_changes

_BUCKET_SIZE = 1000


def open_findings(editing: EditingContext, text: str, checked: Assessment) -> list[Finding]:
    """Return the findings that remain, anchored to `text`, the blocking ones first.

    The checks' are those in `checked`; a model's are carried over from the run's rounds.
    """
    first = (editing.nearest(text), editing.original, editing.run.final)
    marked = (each for each in editing.run.rounds if each.sent_back or editing.has_marks(each))
    versions = {each.number: each for each in (*first, *marked) if each}
    carried = [
        each for version in versions.values() for each in _carry_findings(editing, version, text, checked)
    ]
    dismissed = _FindingIndex(each.finding for each in carried if each.dismissed)
    regraded = [each.finding for each in carried if each.mark == "wrong_severity"]
    rerun = checks_run(checked)
    candidates = [
        *(each.finding for each in carried if each.confirmed and not is_outdated(each.finding, checked)),
        *(each for each in checked.findings if not editing.was_dismissed(each, text)),
        *(each.finding for each in carried if each.mark is None and each.finding.found_by not in rerun),
    ]
    found = _FindingIndex()
    for finding in candidates:
        if dismissed.find_duplicate(finding) is None:
            duplicate = found.find_duplicate(finding)
            if duplicate is None or (
                _outweighs(finding, found.listed[duplicate]) and found.listed[duplicate] not in regraded
            ):
                found.put(finding, duplicate)
    return sorted(found.listed, key=lambda finding: not finding.blocking)


def _outweighs(finding: Finding, twin: Finding) -> bool:
    """Return whether it blocks, unless it is only a changed form of a twin that blocks as well."""
    return finding.blocking and not (finding.changed_from and twin.blocking)


class _FindingIndex:
    """Findings indexed by place in the text, so that a long draft's need not all be compared in pairs."""

    def __init__(self, findings: Iterable[Finding] = ()) -> None:
        self.listed: list[Finding] = []
        self._near: defaultdict[int, list[int]] = defaultdict(list)
        for finding in findings:
            self.put(finding)

    def put(self, finding: Finding, replacing: int | None = None) -> None:
        at = len(self.listed) if replacing is None else replacing
        self.listed[at : at + 1] = [finding]
        for bucket in _buckets_of(finding):
            self._near[bucket].append(at)

    def find_duplicate(self, finding: Finding) -> int | None:
        """Return the position of the first finding that is the same defect."""
        near = sorted({at for bucket in _buckets_of(finding) for at in self._near[bucket]})
        return next((at for at in near if is_same_finding(finding, self.listed[at])), None)


def _buckets_of(finding: Finding) -> Iterable[int]:
    span = finding.span
    return range(span[0] // _BUCKET_SIZE, span[1] // _BUCKET_SIZE + 1) if span else (-1,)


def _carry_findings(
    editing: EditingContext, version: Round, text: str, checked: Assessment
) -> Iterator[MarkedFinding]:
    """Yield the version's findings that are still in the text, or were changed and not confirmed."""
    changes, nearest = changes_between(version.draft, text), editing.nearest(text)
    is_relevant = version in (nearest, editing.original, editing.run.final)
    for marked in editing.findings(version):
        finding = marked.finding
        if not (marked.confirmed or (is_relevant and not (finding.unverified or finding.stale))):
            continue
        if finding.span is None and finding.quote and is_by_reviewer(finding):
            if span := locate_typed(finding, text):
                yield MarkedFinding(place_finding(finding, span, text), marked.mark)
            elif mend_key(finding, text) not in editing.mended:
                yield MarkedFinding(finding.model_copy(update={"changed_from": finding.quote}), marked.mark)
        elif finding.span is None:
            # Nothing in the text shows whether an omission was made good, so the nearest version decides.
            if version is nearest or marked.dismissed or (marked.confirmed and not changes):
                yield marked
        elif span := unchanged_span(finding.span, version.draft, text):
            # Words that the nearest version shares were judged again there.
            judged = not find_touching_changes(finding.span, changes_between(version.draft, nearest.draft))
            said_mended = (
                finding.changed_from and mend_key(place_finding(finding, span, text), text) in editing.mended
            )
            if (version is nearest or marked.mark or not judged) and not said_mended:
                yield MarkedFinding(place_finding(finding, span, text), marked.mark)
        elif not marked.dismissed and (
            changed := follow_changed_finding(editing, version, marked, text, checked)
        ):
            yield MarkedFinding(changed, marked.mark)
