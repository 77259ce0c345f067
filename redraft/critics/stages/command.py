"""Runs an outside check: a command whose exit status answers a criterion. No model can overrule a fail."""

import time
from dataclasses import dataclass

from redraft.critics.operator_commands import Command, run_command
from redraft.critics.protocol import Context
from redraft.critics.results import with_error, with_result
from redraft.models import ModelError, Reply, Request
from redraft.records import Assessment, Call, CriterionResult, Finding, Rubric, Task, content_id
from redraft.records.assessment import OutsideRun

_ROLE = "outside check"


class OutsideCheck:
    def __init__(self, rubric: Rubric, name: str, command: Command) -> None:
        self.name = name
        self._rubric = rubric
        self._command = command

    def judge(self, task: Task, draft: str, so_far: Assessment, context: Context) -> Assessment:
        try:
            reply = context.ask(
                _Invocation(self.name, self._command, draft), Request(role=_ROLE, messages=())
            )
        except ModelError as error:
            return with_error(so_far, error)
        run = OutsideRun.model_validate_json(reply.text)
        result = CriterionResult(
            criterion=self.name,
            verdict="pass" if run.passed else "fail",
            score=float(run.passed),
            blocking=True,
            note=self._summarise(run),
        )
        found = with_result(
            so_far, result, () if run.passed else [self._make_finding(run, draft)], self._rubric
        )
        return found.model_copy(update={"outside": (*so_far.outside, run)})

    def _make_finding(self, run: OutsideRun, draft: str) -> Finding:
        return Finding(
            criterion=self.name,
            problem=self._summarise(run),
            evidence=run.output or None,
            severity=5,
            blocking=True,
            fix="Change the draft so that the check passes.",
            found_by=f"{self.name} check",
            draft_id=content_id(draft),
        )

    def _summarise(self, run: OutsideRun) -> str:
        if run.exit_code is None:
            return f"The {self.name} check did not finish within {self._command.timeout:g} s."
        outcome = "passed" if run.passed else f"failed, with exit status {run.exit_code}"
        return f"The {self.name} check {outcome}."


@dataclass(frozen=True)
class _Invocation:
    """One run of a command, with a model's interface.

    The loop can then count its time, and decline it like any other call.
    """

    name: str
    command: Command
    draft: str

    def complete(self, request: Request) -> Reply:
        started = time.monotonic()
        try:
            exit_code, output = run_command(self.command, self.draft)
        except (OSError, ValueError) as error:
            why = getattr(error, "strerror", None) or error
            raise ModelError(f"The {self.name} check could not start: {why}. Mend its command.") from None
        seconds = round(time.monotonic() - started, 3)
        run = OutsideRun(name=self.name, exit_code=exit_code, output=output, seconds=seconds)
        call = Call(
            role=request.role, model=self.name, seconds=seconds, input_tokens=0, output_tokens=0, cost=0
        )
        return Reply(text=run.model_dump_json(), call=call)
