"""The loop's steps. Each takes a round one stage further: drafted, assessed, then gated."""

from dataclasses import dataclass

from redraft.critics import Context
from redraft.critics.findings import carry_over_finding, is_from_verifier
from redraft.errors import RedraftError
from redraft.loop.budget import Meter
from redraft.loop.defects import track_findings
from redraft.loop.gate import Ruling, gate_revision
from redraft.loop.history import RunHistory, assessment_of
from redraft.loop.roles import Roles
from redraft.loop.same_draft import find_same_draft
from redraft.loop.writer_reviser import ModelReviser
from redraft.models import ModelError
from redraft.records import Assessment, Round, Rubric, Stop, Task, content_id
from redraft.records.base import MAX_DRAFT, MAX_ROUNDS
from redraft.text.diff import change_ratio


@dataclass(frozen=True)
class LoopSteps:
    """The steps of the loop, bound to one run's task, roles, rubric, history and meter."""

    task: Task
    roles: Roles
    rubric: Rubric
    history: RunHistory
    meter: Meter

    def round_to_assess(self, draft: str | None) -> Round | None:
        """Return the round to assess before revising, or None if the kept draft's assessment holds."""
        if self.history.rounds:
            last = self.history.rounds[-1]
            if last.sent_back and last.assessment is None:
                return last
            return None if self._is_current(self.history.kept.assessment) else self._copy_kept()
        if draft is None and self.roles.writer:
            return Round(number=0, draft=self.roles.writer.write(self.task, self.meter.ask), author="writer")
        if len(draft or "") > MAX_DRAFT:
            raise RedraftError(f"A draft may have {MAX_DRAFT:,} characters. Shorten or split it.")
        return Round(number=0, draft=draft or "", author="given")

    def stop_if_model_needed(self) -> Stop | None:
        """Return a stop if an editor gave instructions and the reviser is not a model."""
        if self.history.instructions and not isinstance(self.roles.reviser, ModelReviser):
            return Stop(reason="needs_human", detail="It takes a model to follow an editor's instructions.")
        return None

    def choose_targets(self) -> tuple[int, ...]:
        if self.history.instructions:  # The critic's findings have their turn afterwards.
            return ()
        removals = self.roles.remover.choose(self.task, self.history) if self.roles.remover else ()
        return removals or self.roles.reviser.choose(self.task, self.history)

    def revise(self, targets: tuple[int, ...]) -> Round:
        kept = self.history.kept
        removing = any(is_from_verifier(assessment_of(kept).findings[position]) for position in targets)
        reviser = (self.roles.remover if removing else None) or self.roles.reviser
        draft, declined = reviser.revise(self.task, self.history, targets, self.meter.ask)
        return Round(
            number=self.history.next_number,
            parent=kept.number,
            draft=draft,
            author=reviser.author,
            targets=targets,
            declined=declined,
            on_request=self.history.instructions is not None,
            change_ratio=round(change_ratio(kept.draft, draft), 4),
        )

    def assess(self, round_: Round) -> Round:
        assessment = self._ask_critic(round_).model_copy(update={"sources_id": self._sources_id()})
        calls = round_.calls + self.meter.take()
        return round_.model_copy(update={"assessment": assessment, "calls": calls})

    def gate(self, revision: Round) -> Round:
        kept, after = self.history.kept, assessment_of(revision)
        try:
            ruling = self._decide(revision)
        except ModelError as error:
            ruling = Ruling(False, f"It could not be compared with v{kept.number}. {error}")
            revision = revision.model_copy(update={"gate_error": str(error)})
        # Where the critic's call failed, the absence of a finding says nothing.
        before = assessment_of(kept).findings
        outcome = (
            {}
            if after.error
            else track_findings(before, after.findings, revision.targets, self.history.fixed)
        )
        ruled = {
            "kept": ruling.kept,
            "gate": ruling.reason,
            "regression": ruling.regression,
            "picks": ruling.picks,
        }
        return revision.model_copy(update={**ruled, **outcome, "calls": revision.calls + self.meter.take()})

    def _decide(self, revision: Round) -> Ruling:
        if twin := find_same_draft(self.history, revision.draft, revision.number):
            return Ruling(False, f"It is the same as v{twin.number}.")
        kept, revision = (
            self.history.dismiss_false_alarms(self.history.kept),
            self.history.dismiss_false_alarms(revision),
        )
        return gate_revision(self.task, kept, revision, self.rubric, self.roles.tiebreak, self.meter.ask)

    def _ask_critic(self, round_: Round) -> Assessment:
        if not round_.is_revision:
            return self.roles.critic.assess(
                self.task, round_.draft, Context(ask=self.meter.ask, on_failure=self.meter.note_failure)
            )
        if twin := find_same_draft(self.history, round_.draft, round_.number):
            # Asking again would pay for the same answer, or let noise make a draft beat itself.
            findings = tuple(
                carry_over_finding(each, round_.draft, self.task.sources)
                for each in assessment_of(twin).findings
            )
            claims = assessment_of(twin).claims if twin.draft == round_.draft else ()
            return assessment_of(twin).model_copy(update={"findings": findings, "claims": claims})
        context = Context(
            self.history.kept.assessment,
            self.history.fixed,
            self.meter.ask,
            on_failure=self.meter.note_failure,
        )
        return self.roles.critic.assess(self.task, round_.draft, context)

    def _is_current(self, assessment: Assessment | None) -> bool:
        if assessment is None or assessment.verdict is None or assessment.error:
            return False
        return assessment.sources_id in (None, self._sources_id())

    def _copy_kept(self) -> Round:
        """Return the kept draft as a new round to assess, since a stored one is never changed."""
        if len(self.history.rounds) >= MAX_ROUNDS:
            raise RedraftError(f"A run may have {MAX_ROUNDS} rounds. Start a new run from its final draft.")
        kept = self.history.kept
        return Round(
            number=self.history.next_number,
            parent=kept.number,
            draft=kept.draft,
            author=kept.author,
            sent_back=kept.sent_back,
        )

    def _sources_id(self) -> str:
        return content_id([source.text for source in self.task.sources])
