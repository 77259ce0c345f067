"""The checks, then one model answering the rest of the rubric in a fresh context."""

from redraft.critics.checks_critic import ChecksCritic
from redraft.critics.combine import combine
from redraft.critics.findings import describe
from redraft.critics.policy import worth_a_call
from redraft.critics.protocol import FIRST_LOOK, Context
from redraft.critics.reply import Report, UnusableReply, parse_report, report_schema
from redraft.models import Ask, Message, Model, ModelError, Request
from redraft.models.prompting import conversation, prompt, task_sections
from redraft.records import Assessment, Rubric, Task

_KEPT_REPLY = 20_000


class RubricCritic:
    def __init__(self, rubric: Rubric, model: Model) -> None:
        self.name = model.name
        self._rubric = rubric
        self._model = model
        self._checks = ChecksCritic(rubric)
        self._asked = [each for each in rubric.criteria if each.name not in rubric.checks]

    def assess(self, task: Task, draft: str, context: Context = FIRST_LOOK) -> Assessment:
        checked = self._checks.assess(task, draft)
        if not self._asked or not draft.strip():
            return checked
        if not worth_a_call(self._rubric.policy, task, draft, checked, context.parent):
            return checked
        try:
            report = self._report(self._request(task, draft, checked, context), task, draft, context.ask)
        except ModelError as error:
            return _without_model(checked, error)
        assessment = combine(checked, report, task, draft, self._rubric)
        return assessment.model_copy(update={"critic_model": self._model.name})

    def _request(self, task: Task, draft: str, checked: Assessment, context: Context) -> Request:
        sections = [
            *task_sections(task),
            ("criteria", "\n".join(f"{each.name}: {each.question}" for each in self._asked)),
            ("found by checks", describe(checked.findings)),
            ("already fixed", describe(context.fixed)),
            ("draft", draft),
        ]
        schema = report_schema([each.name for each in self._asked])
        return Request(
            role="critic", messages=conversation("critic", sections), reply_schema=schema, temperature=0
        )

    def _report(self, request: Request, task: Task, draft: str, ask: Ask) -> Report:
        first = ask(self._model, request).text
        try:
            return self._parse(first, task, draft)
        except UnusableReply as fault:
            repair = _with_repair(request, first, fault)
        try:
            second = ask(self._model, repair).text
        except ModelError as error:
            raise ModelError(str(error), raw=first) from None
        try:
            return self._parse(second, task, draft)
        except UnusableReply as fault:
            raise ModelError(f"The critic's reply could not be used, twice: {fault}.", raw=second) from None

    def _parse(self, reply: str, task: Task, draft: str) -> Report:
        return parse_report(
            reply,
            asked=[each.name for each in self._asked],
            known=[each.name for each in self._rubric.criteria],
            data=[draft, *(source.text for source in task.sources)],
        )


def _with_repair(request: Request, reply: str, fault: UnusableReply) -> Request:
    exchange = (
        Message(role="assistant", content=reply[:_KEPT_REPLY]),
        Message(role="user", content=f"{prompt('repair')}\n{fault}"),
    )
    return request.model_copy(update={"messages": request.messages + exchange})


def _without_model(checked: Assessment, error: ModelError) -> Assessment:
    """A failed check still stands, but half an assessment can neither pass a draft nor score it."""
    failed = checked.verdict == "fail"
    return Assessment(
        verdict="fail" if failed else "unknown",
        reason=None if failed else str(error),
        critique=checked.critique if failed else None,
        criteria=checked.criteria,
        findings=checked.findings,
        error=str(error),
        raw_reply=error.raw and error.raw[:_KEPT_REPLY],
    )
