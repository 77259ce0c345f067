"""The naive baseline: "improve this", once, with no critique to follow and no gate to pass."""

from collections.abc import Callable, Iterator

from redraft.loop.budget import Meter
from redraft.loop.history import RunHistory
from redraft.loop.refine import run_loop
from redraft.loop.roles import Roles
from redraft.loop.steps import LoopSteps
from redraft.loop.strategies import Event, StatusNote
from redraft.loop.writer_reviser import draft_from
from redraft.models import ChatModel, ModelError, Request
from redraft.models.prompting import build_conversation, task_sections
from redraft.records import Round, Rubric, Task
from redraft.text.diff import change_ratio


def improve_once(
    task: Task, first: Round, model: ChatModel, roles: Roles, rubric: Rubric, cancelled: Callable[[], bool]
) -> Iterator[Event]:
    """Rewrite the draft once, and keep the result.

    Both drafts are assessed, for the record. The model is told nothing of that.
    """
    history, meter = RunHistory([first]), Meter(rubric.limits, first.calls, cancelled)
    loop_steps = LoopSteps(task, roles, rubric, history, meter)
    if first.assessment is None:
        yield history.add(loop_steps.assess(first))
    yield StatusNote(f"Rewriting v{first.number}")
    messages = build_conversation("improve", [*task_sections(task), ("draft", first.draft)])
    request = Request(role="reviser", messages=messages)
    try:
        reply = meter.ask(model, request)
        draft = draft_from(reply.text, request)
    except ModelError as error:
        yield meter.failure(str(error)).model_copy(update={"calls": meter.take()})
        return
    rewrite = Round(
        number=history.next_number,
        parent=first.number,
        draft=draft,
        author="reviser",
        gate="This arm has no gate: the rewrite is always kept.",
        change_ratio=round(change_ratio(first.draft, draft), 4),
    )
    yield history.add(loop_steps.assess(rewrite))
    yield from run_loop(task, roles, rubric, earlier=history.rounds, cancelled=cancelled)
