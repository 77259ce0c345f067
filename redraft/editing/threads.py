"""Gathers people's comments on a run into threads. The desk's comments/threads.js does the same."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from redraft.records import Decision, Run
from redraft.records.upload import FileComment
from redraft.text.words import Span

IN_FILE = "file:"
"""What opens the id of a thread that came in a Word upload."""


@dataclass
class Thread:
    """A comment and its replies."""

    id: str
    round: int
    quote: str | None
    start: int | None
    """Where the quote stood in the text that its author was reading."""
    from_file: list[FileComment] = field(default_factory=list)
    comments: list[Decision] = field(default_factory=list)
    resolved: bool = False

    def locate(self, text: str) -> Span | None:
        """Return the place nearest to its own at which the text has its words, if it does."""
        if not self.quote:
            return None
        near = self.start or 0
        found = [
            at
            for at in (text.rfind(self.quote, 0, near + len(self.quote)), text.find(self.quote, near))
            if at >= 0
        ]
        at = min(found, key=lambda each: abs(each - near), default=None)
        return None if at is None else (at, at + len(self.quote))


def list_threads(run: Run, history: Iterable[Decision]) -> list[Thread]:
    """Return the upload's threads, and then those of the desk. `history` is in the order stored."""
    threads: dict[str, Thread] = {}
    for own in run.upload.comments if run.upload and run.rounds else ():
        first, id_ = run.rounds[0], IN_FILE + (own.thread or own.id)
        quote = first.draft[own.start : own.end] if own.start is not None else None
        threads.setdefault(
            id_, Thread(id_, first.number, quote or None, own.start, resolved=own.resolved)
        ).from_file.append(own)
    decisions = [each for each in history if each.question == "comment"]
    undone = {each.supersedes for each in decisions if each.action == "undo"}
    for each in (each for each in decisions if each.action != "undo" and each.id not in undone):
        id_ = each.thread or each.id
        thread = threads.setdefault(id_, Thread(id_, each.round, each.quote, each.start))
        if each.action == "comment":
            thread.comments.append(each)
        else:
            thread.resolved = each.action == "resolve"
    return [each for each in threads.values() if each.from_file or each.comments]
