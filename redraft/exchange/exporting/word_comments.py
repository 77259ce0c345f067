"""Turns a run's findings and open threads into the comments of its tracked Word file."""

from collections.abc import Iterator, Sequence

from redraft.editing.context import EditingContext, changes_between
from redraft.editing.marks import REVIEWER, MarkedFinding, is_by_reviewer
from redraft.editing.open_findings import open_findings
from redraft.editing.recheck import recheck
from redraft.editing.threads import Thread
from redraft.exchange.word.comments import CommentText, WordThread
from redraft.records import Finding, Task
from redraft.text.spans import project_span, spans_overlap


def comment_on_findings(editing: EditingContext, text: str) -> Iterator[WordThread]:
    """Yield the first draft's findings, and then those that only the final text has."""
    task, original = editing.run.task, editing.run.rounds[0]
    first = editing.findings(original)
    yield from (_make_comment(task, each, _review_status(each)) for each in first if not each.dismissed)
    for finding in open_findings(editing, text, recheck(editing, text)):
        if finding.changed_from or not any(
            _is_repeat(finding, text, each.finding, original.draft) for each in first
        ):
            status = "Changed, not confirmed" if finding.changed_from else "Open in the final text"
            yield _make_comment(task, MarkedFinding(finding, None), status)._replace(on_final=True)


def convert_threads(
    threads: Sequence[Thread], original: str, text: str, *, has_upload: bool
) -> Iterator[WordThread]:
    """Yield the open threads, each on its words in the final text or else in the original.

    With `has_upload`, the file's own threads are already there, and only gain what was said at the desk.
    """
    for thread in threads:
        messages = [CommentText(each.note or "", each.reviewer, each.time) for each in thread.comments]
        if thread.from_file and has_upload:
            yield WordThread(
                [] if thread.resolved else messages, in_file=thread.from_file[0].id, resolved=thread.resolved
            )
        elif not thread.resolved:
            first, *rest = (
                *(CommentText(each.text, each.author, each.time) for each in thread.from_file),
                *messages,
            )
            span = (on_final := thread.locate(text)) or thread.locate(original)
            if thread.quote and not span:
                first = first._replace(
                    text=f"On “{thread.quote}”, which is no longer in the text: {first.text}"
                )
            yield WordThread([first, *rest], span, bool(on_final))


def _is_repeat(later: Finding, text: str, earlier: Finding, original: str) -> bool:
    """Return whether a finding in the final text repeats one in the first draft."""
    if not (later.span and earlier.span):
        return later.span == earlier.span and later.problem == earlier.problem
    old, new = original[slice(*earlier.span)], text[slice(*later.span)]
    there = project_span(earlier.span, changes_between(original, text))
    return spans_overlap(later.span, there) and (old in new or new in old)


def _review_status(marked: MarkedFinding) -> str:
    if marked.mark == "missed":
        return "Missed by the critic"
    return "Confirmed by a reviewer" if marked.confirmed else "Not reviewed"


def _make_comment(task: Task, marked: MarkedFinding, status: str) -> WordThread:
    finding, passage = marked.finding, marked.finding.passage
    cited = task.sources[passage.source - 1 : passage.source] if passage else ()
    place = passage and cited and cited[0].describe_place(passage.start)
    facts = (
        finding.blocking and "Blocking",
        finding.severity and f"Severity {finding.severity} of 5",
        finding.criterion,
        status,
    )
    lines = (
        finding.problem or "The critic marked this as a defect.",
        finding.quote and not finding.span and f"Quoted, but not in the text: {finding.quote}",
        finding.evidence and f"Evidence{f' ({place})' if place else ''}: {finding.evidence}",
        finding.style_rule and f"Style guide: {finding.style_rule}",
        finding.fix and f"Suggested fix: {finding.fix}",
        finding.unverified and f"Unverified: {finding.unverified}",
        " · ".join(str(fact) for fact in facts if fact),
    )
    author = (finding.found_by or "").removeprefix(REVIEWER) if is_by_reviewer(finding) else "Critic"
    return WordThread([CommentText("\n".join(str(line) for line in lines if line), author)], finding.span)
