"""One run on an editor's desk."""

from collections.abc import Sequence

from redraft.editing.marks import Marked, marked_findings
from redraft.loop.false_alarms import repeats_false_alarm
from redraft.records import Decision, Round, Rubric, Run
from redraft.text.diff import changes_between as changes_between


class Editing:
    def __init__(self, run: Run, rubric: Rubric, in_force: Sequence[Decision], original: Round) -> None:
        self.run = run
        self.rubric = rubric
        self.original = original
        self._in_force = in_force
        self._findings: dict[int, list[Marked]] = {}

    def marks(self, round_: Round) -> list[Marked]:
        """The findings, with what people said of them on this very round."""
        return marked_findings(self.run, round_, self._in_force)

    def findings(self, round_: Round) -> list[Marked]:
        """As `marks`, with the instructions and false alarms that an editor sent back."""
        if round_.number not in self._findings:
            asked = round_.sent_back.findings if round_.sent_back else ()
            found = [self._inherited(each, round_) for each in self.marks(round_)]
            self._findings[round_.number] = found + [Marked(each, "real") for each in asked]
        return self._findings[round_.number]

    def _inherited(self, marked: Marked, round_: Round) -> Marked:
        sent = [each for each in self.run.rounds if each.sent_back and each.number <= round_.number]
        if sent and marked.mark is None and repeats_false_alarm(marked.finding, round_.draft, sent[-1]):
            return marked._replace(mark="false_alarm")
        return marked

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
