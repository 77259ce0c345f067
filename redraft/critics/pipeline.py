"""Runs a critic's stages in order of trust. None can overrule what the sources contradict."""

from collections.abc import Sequence

from redraft.critics.checks_score import with_estimate
from redraft.critics.protocol import EMPTY_CONTEXT, Context, Stage
from redraft.critics.score import with_thresholds
from redraft.critics.stages.checks import find_doubts, keep_cleared, run_checks
from redraft.records import Assessment, Rubric, Task, content_id


class Pipeline:
    """The critic that runs the checks, then `commands`, then `local` or `models`.

    `models` are called only if the rubric's policy finds the draft worth a call.
    """

    def __init__(
        self,
        rubric: Rubric,
        commands: Sequence[Stage] = (),
        models: Sequence[Stage] = (),
        local: Stage | None = None,
    ) -> None:
        self._local = [local] if local else []
        self.name = " + ".join(stage.name for stage in (*self._local, *models)) or "checks"
        self._rubric = rubric
        self._commands = commands
        self._models = models

    def assess(self, task: Task, draft: str, context: Context = EMPTY_CONTEXT) -> Assessment:
        rubric, task = self._rubric, task.under(self._rubric.constraints)
        found = keep_cleared(run_checks(rubric, task, draft), context.parent, rubric)
        if not draft.strip():
            return found
        found = _run_stages([*self._commands, *self._local], task, draft, found, context)
        if self._models:
            if self._is_worth_a_call(task, draft, found, context.parent):
                hinted = context._replace(hints=find_doubts(rubric, task, draft))
                found = _run_stages(self._models, task, draft, found, hinted)
            found = with_thresholds(found, rubric)
        elif not self._local:
            found = with_estimate(found, task, draft, rubric)
        return found.model_copy(update={"confirmed_by": self._describe_confirmation(found)})

    def _is_worth_a_call(self, task: Task, draft: str, found: Assessment, parent: Assessment | None) -> bool:
        policy = self._rubric.policy
        if policy.call == "always":
            return True
        if parent is not None:
            # The gate compares a revision with its parent, so both must be judged the same way.
            return parent.critic_model is not None
        if policy.call == "high_stakes":
            is_doubted = (
                found.verdict != "fail" and with_estimate(found, task, draft, self._rubric).verdict != "pass"
            )
            return task.high_stakes and is_doubted
        # The sample is chosen by the text's hash, so that a resumed batch samples the same drafts.
        return any(map(str.isdigit, draft)) or int(content_id(draft)[:8], 16) / 16**8 < policy.sample

    def _describe_confirmation(self, found: Assessment) -> str | None:
        """Return which outside checks and verifiers confirm a pass, in words, or None."""
        confirmers = [f"the {run.name} check" for run in found.outside]
        if any(claim.verdict == "supported" for claim in found.claims):
            confirmers.append("the local verifier" if self._local else "the claim verifier")
        return " and ".join(confirmers) if confirmers and found.verdict == "pass" else None


def _run_stages(
    stages: Sequence[Stage], task: Task, draft: str, found: Assessment, context: Context
) -> Assessment:
    for stage in stages:
        if not found.error:
            found = stage.judge(task, draft, found, context)
    return found
