"""Holds one run that is being edited, with people's marks on its findings."""

from collections.abc import Collection, Sequence
from functools import cached_property

from redraft.critics.findings import is_from_check
from redraft.editing.marks import MarkedFinding, marked_findings
from redraft.loop.false_alarms import repeats_false_alarm
from redraft.records import Decision, Finding, Round, Rubric, Run
from redraft.text.diff import changes_between as changes_between


class EditingContext:
    """A run, its rubric, the decisions in force and the round that the editor started from."""

    def __init__(
        self,
        run: Run,
        rubric: Rubric,
        in_force: Sequence[Decision],
        original: Round,
        mended: Collection[str] = (),
    ) -> None:
        self.run = run
        self.rubric = rubric
        self.original = original
        self.mended = {*mended, *(key for each in in_force for key in each.mended)}
        """The keys of the changed findings that an editor, now or before, has said are mended."""
        self._in_force = in_force
        self._marks: dict[int, list[MarkedFinding]] = {}
        self._nearest: dict[str, Round] = {}
        self._findings: dict[int, list[MarkedFinding]] = {}

    def marks(self, round_: Round) -> list[MarkedFinding]:
        """Return the findings, with what people said of them on this very round."""
        if round_.number not in self._marks:
            self._marks[round_.number] = marked_findings(self.run, round_, self._in_force)
        return self._marks[round_.number]

    def findings(self, round_: Round) -> list[MarkedFinding]:
        """Return what `marks` does, plus the instructions and false alarms that an editor sent back."""
        if round_.number not in self._findings:
            asked = round_.sent_back.findings if round_.sent_back else ()
            found = [self._inherit_false_alarm(each, round_) for each in self.marks(round_)]
            self._findings[round_.number] = found + [MarkedFinding(each, "real") for each in asked]
        return self._findings[round_.number]

    def _inherit_false_alarm(self, marked: MarkedFinding, round_: Round) -> MarkedFinding:
        sent = [each for each in self.run.rounds if each.sent_back and each.number <= round_.number]
        if sent and marked.mark is None and repeats_false_alarm(marked.finding, round_.draft, sent[-1]):
            return marked._replace(mark="false_alarm")
        return marked

    def has_marks(self, round_: Round) -> bool:
        return any(e.round == round_.number and e.question in ("finding", "missed") for e in self._in_force)

    def was_dismissed(self, finding: Finding, text: str) -> bool:
        """Return whether a check's finding on the text repeats a false alarm that was sent back."""
        request = next((each for each in reversed(self.run.rounds) if each.sent_back), None)
        return request is not None and is_from_check(finding) and repeats_false_alarm(finding, text, request)

    def origin(self, finding: Finding) -> tuple[int, int] | None:
        """Return the round and position at which the critic made this finding, preferring the original."""
        return self._origins.get((finding.problem, finding.changed_from or finding.quote))

    @cached_property
    def _origins(self) -> dict[tuple[str | None, str | None], tuple[int, int]]:
        return {
            (marked.finding.problem, marked.finding.quote): (round_.number, at)
            for round_ in (*self.run.rounds, self.original)
            for at, marked in enumerate(self.marks(round_))
        }

    def lineage(self, version: Round) -> list[Round]:
        """Return the drafts that were revised on the way from the original to `version`."""
        rounds = [self.original]
        while version.parent is not None and self.original.number < version.parent < version.number:
            if (parent := self.run.round(version.parent)) is None:
                break
            rounds.append(version := parent)
        return rounds

    def nearest(self, text: str) -> Round:
        """Return the assessed version that the text differs from least, the later of equals."""
        if text not in self._nearest:
            self._nearest[text] = self._find_nearest(text)
        return self._nearest[text]

    def _find_nearest(self, text: str) -> Round:
        def distance(round_: Round) -> int:
            found = changes_between(round_.draft, text)
            return sum(each.old_end - each.old_start + each.new_end - each.new_start for each in found)

        assessed = [
            each for each in reversed(self.run.rounds) if each.assessment and not each.assessment.error
        ]
        exact = next((each for each in assessed if each.draft == text), None)
        likely = [each for each in assessed if each in (self.original, self.run.final)]
        return exact or min(likely, key=distance, default=self.original)
