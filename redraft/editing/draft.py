"""One run on an editor's desk."""

from collections.abc import Sequence
from functools import lru_cache

from redraft.editing.marks import Marked, marked_findings
from redraft.records import Decision, Round, Rubric, Run
from redraft.text import diff


@lru_cache(maxsize=32)
def changes_between(old: str, new: str) -> tuple[diff.Change, ...]:
    """An editor compares the same few texts again at every keystroke."""
    return tuple(diff.changes(old, new))


class Editing:
    def __init__(self, run: Run, rubric: Rubric, in_force: Sequence[Decision], original: Round) -> None:
        self.run = run
        self.rubric = rubric
        self.original = original
        self._in_force = in_force
        self._findings: dict[int, list[Marked]] = {}

    def findings(self, round_: Round) -> list[Marked]:
        if round_.number not in self._findings:
            self._findings[round_.number] = marked_findings(self.run, round_, self._in_force)
        return self._findings[round_.number]

    def lineage(self, version: Round) -> list[Round]:
        """The drafts that were revised on the way from the original to `version`."""
        rounds = [self.original]
        while version.parent is not None and self.original.number < version.parent < version.number:
            if (parent := self.run.round(version.parent)) is None:
                break
            rounds.append(version := parent)
        return rounds

    def nearest(self, text: str) -> Round:
        """The assessed version that the text differs from least, the later of equals."""

        def distance(round_: Round) -> int:
            found = changes_between(round_.draft, text)
            return sum(each.old_end - each.old_start + each.new_end - each.new_start for each in found)

        assessed = [
            each for each in reversed(self.run.rounds) if each.assessment and not each.assessment.error
        ]
        exact = next((each for each in assessed if each.draft == text), None)
        likely = [each for each in assessed if each in (self.original, self.run.final)]
        return exact or min(likely, key=distance, default=self.original)
