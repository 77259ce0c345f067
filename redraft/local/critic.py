"""The local critic: the checks, and an entailment model's reading of each claim, as one calibrated score."""

from collections.abc import Sequence

from redraft.critics.checks_critic import ChecksCritic
from redraft.critics.findings import is_material
from redraft.critics.protocol import FIRST_LOOK, Context
from redraft.critics.scoring import findings_score, is_settled, with_thresholds
from redraft.critics.stages import Stage, interrupted, with_result
from redraft.local.examine import Examined, examined, prepared
from redraft.local.findings import Judged, findings, ranked, records
from redraft.local.reading import Reader
from redraft.local.risk import Fitted, checks_odds, fitted
from redraft.models import ModelError
from redraft.records import Assessment, CriterionResult, Rubric, Task, Verdict
from redraft.records.rubric import Thresholds, Verification
from redraft.records.wording import counted

AGAINST_SOURCES = ("figures", "citations", "grounding")


class LocalCritic:
    """The rubric must have a `verification`. What a check or a command fails, no score lifts."""

    def __init__(
        self,
        rubric: Rubric,
        reader: Reader,
        model: str,
        commands: Sequence[Stage] = (),
        numbers: Fitted | None = None,
    ) -> None:
        self.name = "local"
        self._rubric = rubric
        self._reader = reader
        self._model = model
        self._commands = commands
        self._fitted = numbers or fitted()
        self._checks = ChecksCritic(rubric)
        self._settings = rubric.verification or Verification()
        self._criterion = next(each for each in rubric.criteria if each.name == self._settings.criterion)

    def assess(self, task: Task, draft: str, context: Context = FIRST_LOOK) -> Assessment:
        found = self._checks.sure_part(task, draft)
        if not draft.strip():
            return found
        for command in self._commands:
            if (found := command.judge(task, draft, found, context)).error:
                return found
        if not any(source.text.strip() for source in task.sources):
            missing = found.missing or ("A source to verify the claims against",)
            found = self._undecided(found, "There is no source to verify the claims against.")
            return found.model_copy(
                update={"missing": missing, "score": None if found.verdict != "fail" else found.score}
            )
        found = found.model_copy(update={"critic_model": self._model})
        try:
            claims = examined(prepared(task, draft), self._reader, self._settings.max_claims)
        except ModelError as error:
            return interrupted(found, error)
        return self._weighed(found, claims, task, draft)

    def _weighed(self, found: Assessment, claims: Sequence[Examined], task: Task, draft: str) -> Assessment:
        material = [each for each in found.findings if is_material(each, self._rubric)]
        faults = [each for each in material if each.criterion in AGAINST_SOURCES]
        judged = ranked(claims, self._fitted)
        read = [each.claim for each in judged]
        chance = self._fitted.chance_good(read, checks_odds(task, draft, len(faults)))
        score = float(f"{chance * findings_score(each for each in material if each not in faults):.6g}")
        if not judged:
            why = claims[0].unread if claims else "The draft makes no claim that a source could bear out."
            found = self._undecided(found, f"{why} A person has to read it.")
            return found.model_copy(update={"score": score, "claims": records(claims, (), draft)})
        # The criterion speaks for itself: a wrong figure is another criterion's fault.
        alone = float(f"{self._fitted.chance_good(read, checks_odds(task, draft, 0)):.6g}")
        verdict, note = self._verdict(alone, judged, claims)
        judged = [each._replace(sure=each.sure and verdict == "fail") for each in judged]
        raised = (
            [] if verdict == "pass" else findings(judged, faults, task, draft, self._criterion, self._rubric)
        )
        # A score is an estimate, so without a sure claim it blocks nothing.
        blocking = self._criterion.blocking and (verdict == "pass" or any(each.sure for each in judged))
        result = CriterionResult(
            criterion=self._criterion.name, verdict=verdict, score=alone, blocking=blocking, note=note
        )
        after = with_result(found, result, raised, self._rubric)
        witnesses = [*(f"the {run.name} check" for run in found.outside), "the local verifier"]
        after = after.model_copy(update={"score": score, "claims": records(claims, judged, draft)})
        if (
            found.verdict == "fail"
            and not faults
            and not is_settled(after, self._rubric)
            and len(read) == len(claims)
        ):
            after = with_thresholds(after, self._rubric)
        return after.model_copy(
            update={"confirmed_by": " and ".join(witnesses) if after.verdict == "pass" else None}
        )

    def _verdict(
        self, chance: float, judged: Sequence[Judged], claims: Sequence[Examined]
    ) -> tuple[Verdict, str]:
        own = Thresholds(pass_at=self._fitted.pass_at, fail_under=self._fitted.fail_under)
        verdict = (self._rubric.thresholds or own).verdict(chance)
        total = counted(len(judged), "claim")
        if verdict == "fail":
            if sure := sum(each.sure for each in judged):
                return "fail", f"The source does not bear out {sure} of {total}."
            return (
                "fail",
                "The draft very likely strays from its sources. The likeliest faults are listed first.",
            )
        if unread := [each.unread for each in claims if each.unread]:
            return "unknown", f"Of {counted(len(claims), 'claim')}, {len(unread)} went unread. {unread[0]}"
        is_open = self._rubric.thresholds is None and any(self._fitted.is_open(each.claim) for each in judged)
        if verdict == "unknown" or is_open:
            return (
                "unknown",
                f"The local verifier read {total}, and cannot vouch for the draft. Read its doubts.",
            )
        return "pass", f"The local verifier read {total}, and found no likely fault."

    def _undecided(self, found: Assessment, why: str) -> Assessment:
        name, blocking = self._criterion.name, self._criterion.blocking
        result = CriterionResult(criterion=name, verdict="unknown", blocking=blocking, note=why)
        return with_result(found, result, (), self._rubric)
