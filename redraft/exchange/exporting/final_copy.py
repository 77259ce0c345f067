"""Writes a run's final text as Word files, clean or with tracked changes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from redraft.editing.context import EditingContext, changes_between
from redraft.editing.marks import REVIEWER, MarkedFinding, is_by_reviewer
from redraft.editing.open_findings import open_findings
from redraft.editing.recheck import recheck
from redraft.exchange.exporting.redline import Comment
from redraft.records import Finding
from redraft.text.spans import project_span, spans_overlap

_GENERATED_ID = re.compile(r"[0-9a-f]{16}")
_NAME_WORDS = 8


class FinalCopy(NamedTuple):
    editing: EditingContext
    text: str
    editor: str | None = None
    banner: str | None = None

    @property
    def name(self) -> str:
        """The name for its files: the run's id or, if that was generated, its title or first words."""
        run = self.editing.run
        if not _GENERATED_ID.fullmatch(run.id):
            return run.id
        return run.title or " ".join(self.text.split(maxsplit=_NAME_WORDS)[:_NAME_WORDS]) or run.id

    @property
    def title(self) -> str:
        return self.editing.run.title or self.name

    def clean(self) -> bytes:
        from redraft.exchange.exporting.word import clean_docx

        return clean_docx(self.text, self.title, banner=self.banner)

    def tracked(self) -> bytes:
        """Return a Word file with tracked changes, and the findings as comments.

        The changes are from the first draft, so that those of every send-back are among them.
        """
        from redraft.exchange.exporting.word import tracked_docx

        rounds = self.editing.run.rounds
        by_hand = any(each.author == "editor" and each.change_ratio for each in rounds)
        untouched = not by_hand and any(each.draft == self.text for each in rounds)
        author = "Redraft" if untouched or not self.editor else f"{self.editor} with Redraft"
        comments = list(self._comments())
        return tracked_docx(rounds[0].draft, self.text, comments, self.title, author, banner=self.banner)

    def _comments(self) -> Iterator[Comment]:
        """Yield the first draft's findings, and then those that only the final text has."""
        editing = self.editing
        first = editing.findings(editing.run.rounds[0])
        yield from (_make_comment(each, _review_status(each)) for each in first if not each.dismissed)
        for finding in open_findings(editing, self.text, recheck(editing, self.text)):
            if finding.changed_from or not any(self._is_repeat(finding, each.finding) for each in first):
                status = "Changed, not confirmed" if finding.changed_from else "Open in the final text"
                yield _make_comment(MarkedFinding(finding, None), status)._replace(on_final=True)

    def _is_repeat(self, later: Finding, earlier: Finding) -> bool:
        """Return whether a finding in the final text repeats one in the first draft."""
        if not (later.span and earlier.span):
            return later.span == earlier.span and later.problem == earlier.problem
        original = self.editing.run.rounds[0].draft
        old, new = original[slice(*earlier.span)], self.text[slice(*later.span)]
        there = project_span(earlier.span, changes_between(original, self.text))
        return spans_overlap(later.span, there) and (old in new or new in old)


def _review_status(marked: MarkedFinding) -> str:
    if marked.mark == "missed":
        return "Missed by the critic"
    return "Confirmed by a reviewer" if marked.confirmed else "Not reviewed"


def _make_comment(marked: MarkedFinding, status: str) -> Comment:
    finding = marked.finding
    facts = (
        finding.blocking and "Blocking",
        finding.severity and f"Severity {finding.severity} of 5",
        finding.criterion,
        status,
    )
    lines = (
        finding.problem or "The critic marked this as a defect.",
        finding.quote and not finding.span and f"Quoted, but not in the text: {finding.quote}",
        finding.evidence and f"Evidence: {finding.evidence}",
        finding.fix and f"Suggested fix: {finding.fix}",
        finding.unverified and f"Unverified: {finding.unverified}",
        " · ".join(str(fact) for fact in facts if fact),
    )
    author = (finding.found_by or "").removeprefix(REVIEWER) if is_by_reviewer(finding) else "Critic"
    return Comment("\n".join(str(line) for line in lines if line), author, finding.span)
