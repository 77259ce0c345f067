"""What is still wrong with a text that an editor has merged or retyped."""

from collections import OrderedDict, defaultdict
from collections.abc import Iterable, Iterator

from redraft.critics.findings import by_check
from redraft.critics.stages.checks import keep_cleared, run_checks
from redraft.editing.draft import Editing, changes_between
from redraft.editing.marks import Marked
from redraft.records import Assessment, Finding, Round, content_id
from redraft.text.spans import overlap, projected, touching

_STRETCH = 1000
_REMEMBERED = 512
# By hash, so that no source is kept. An approval usually checks the very text that was fetched ahead.
_checked: OrderedDict[str, Assessment] = OrderedDict()


def recheck(editing: Editing, text: str) -> Assessment:
    key = content_id(editing.rubric.plain(), editing.run.task.plain(), text)
    if (found := _checked.get(key)) is None:
        found = _checked[key] = run_checks(editing.rubric, editing.run.task, text)
        if len(_checked) > _REMEMBERED:
            _checked.popitem(last=False)
    final = editing.run.final
    return keep_cleared(found, final.assessment if final else None, editing.rubric)


def open_findings(editing: Editing, text: str, checked: Assessment) -> list[Finding]:
    """Anchored to `text`, the blocking ones first. Checks are run again; a model's findings are carried."""
    nearest = editing.nearest(text)
    versions = {each.number: each for each in (nearest, editing.original, editing.run.final) if each}
    carried = [each for version in versions.values() for each in _carried(editing, version, nearest, text)]
    dismissed = _Findings(each.finding for each in carried if each.dismissed)
    regraded = [each.finding for each in carried if each.mark == "wrong_severity"]
    rerun = _rerun(checked)
    candidates = [
        *(each.finding for each in carried if each.confirmed and not outdated(each.finding, checked)),
        *checked.findings,
        *(each.finding for each in carried if each.mark is None and each.finding.found_by not in rerun),
    ]
    found = _Findings()
    for finding in candidates:
        if dismissed.twin(finding) is None:
            twin = found.twin(finding)
            if twin is None or (finding.blocking and found.listed[twin] not in regraded):
                found.put(finding, twin)
    return sorted(found.listed, key=lambda finding: not finding.blocking)


class _Findings:
    """Filed by where they are in the text, so that a long draft's need not all be compared in pairs."""

    def __init__(self, findings: Iterable[Finding] = ()) -> None:
        self.listed: list[Finding] = []
        self._near: defaultdict[int, list[int]] = defaultdict(list)
        for finding in findings:
            self.put(finding)

    def put(self, finding: Finding, replacing: int | None = None) -> None:
        at = len(self.listed) if replacing is None else replacing
        self.listed[at : at + 1] = [finding]
        for stretch in _stretches(finding):
            self._near[stretch].append(at)

    def twin(self, finding: Finding) -> int | None:
        """The position of the first that is the same defect."""
        near = sorted({at for stretch in _stretches(finding) for at in self._near[stretch]})
        return next((at for at in near if same_finding(finding, self.listed[at])), None)


def _stretches(finding: Finding) -> Iterable[int]:
    span = finding.span
    return range(span[0] // _STRETCH, span[1] // _STRETCH + 1) if span else (-1,)


def _carried(editing: Editing, version: Round, nearest: Round, text: str) -> Iterator[Marked]:
    """The version's findings whose words are still in the text."""
    changes = changes_between(version.draft, text)
    for marked in editing.findings(version):
        finding = marked.finding
        if not marked.confirmed and (finding.unverified or finding.stale):
            continue
        if finding.span is None:
            # Nothing in the text shows whether an omission was made good, so the nearest version speaks.
            if version is nearest or marked.dismissed or (marked.confirmed and not changes):
                yield marked
        elif not touching(finding.span, changes):
            # Words that the nearest version shares were judged again there.
            judged = not touching(finding.span, changes_between(version.draft, nearest.draft))
            if version is nearest or marked.mark or not judged:
                start, end = projected(finding.span, changes)
                yield Marked(finding.model_copy(update={"start": start, "end": end}), marked.mark)


def _rerun(checked: Assessment) -> set[str]:
    return {f"{result.criterion} check" for result in checked.criteria}


def outdated(finding: Finding, checked: Assessment) -> bool:
    """A check's finding on the whole text, such as its length, that the check no longer makes."""
    whole = finding.span is None and by_check(finding) and finding.found_by in _rerun(checked)
    return whole and not any(same_finding(finding, other) for other in checked.findings)


def same_finding(one: Finding, other: Finding) -> bool:
    if one.span and other.span:
        return one.span == other.span or (one.criterion == other.criterion and overlap(one.span, other.span))
    if one.span or other.span:
        return False
    return one.problem == other.problem or (by_check(one) and one.found_by == other.found_by)
