"""A run's final text as files for Word."""

from collections.abc import Iterator
from typing import NamedTuple

from redraft.editing.draft import Editing, changes_between
from redraft.editing.marks import Marked
from redraft.editing.open_findings import open_findings, recheck
from redraft.exchange.redline import Comment
from redraft.records import Finding
from redraft.text.spans import overlap, projected

_REVIEWER = "reviewer "


class FinalCopy(NamedTuple):
    editing: Editing
    text: str
    editor: str | None = None
    banner: str | None = None

    @property
    def title(self) -> str:
        return self.editing.run.title or self.editing.run.id

    def clean(self) -> bytes:
        from redraft.exchange.word import clean_docx

        return clean_docx(self.text, self.title, banner=self.banner)

    def tracked(self) -> bytes:
        from redraft.exchange.word import tracked_docx

        untouched = any(each.draft == self.text for each in self.editing.run.rounds)
        author = "Redraft" if untouched or not self.editor else f"{self.editor} with Redraft"
        original, comments = self.editing.original.draft, list(self._comments())
        return tracked_docx(original, self.text, comments, self.title, author, banner=self.banner)

    def _comments(self) -> Iterator[Comment]:
        """The original's findings, and then those that only the final text has."""
        editing = self.editing
        first = editing.findings(editing.original)
        yield from (_comment(each, _standing(each)) for each in first if not each.dismissed)
        for finding in open_findings(editing, self.text, recheck(editing, self.text)):
            if not any(self._repeats(finding, each.finding) for each in first):
                yield _comment(Marked(finding, None), "Open in the final text")._replace(on_final=True)

    def _repeats(self, later: Finding, earlier: Finding) -> bool:
        if not (later.span and earlier.span):
            return later.span == earlier.span and later.problem == earlier.problem
        original = self.editing.original.draft
        old, new = original[slice(*earlier.span)], self.text[slice(*later.span)]
        there = projected(earlier.span, changes_between(original, self.text))
        return overlap(later.span, there) and (old in new or new in old)


def _standing(marked: Marked) -> str:
    if marked.mark == "missed":
        return "Missed by the critic"
    return "Confirmed by a reviewer" if marked.confirmed else "Not reviewed"


def _comment(marked: Marked, standing: str) -> Comment:
    finding = marked.finding
    facts = (
        finding.blocking and "Blocking",
        finding.severity and f"Severity {finding.severity} of 5",
        finding.criterion,
        standing,
    )
    lines = (
        finding.problem or "The critic marked this as a defect.",
        finding.quote and not finding.span and f"Quoted, but not in the text: {finding.quote}",
        finding.evidence and f"Evidence: {finding.evidence}",
        finding.fix and f"Suggested fix: {finding.fix}",
        finding.unverified and f"Unverified: {finding.unverified}",
        " · ".join(str(fact) for fact in facts if fact),
    )
    finder = finding.found_by or ""
    author = finder.removeprefix(_REVIEWER) if finder.startswith(_REVIEWER) else "Critic"
    return Comment("\n".join(str(line) for line in lines if line), author, finding.span)
