"""The loop: draft → assess → stop? → revise the worst finding → assess → gate → keep or go back."""

from collections.abc import Callable, Generator, Iterator, Sequence

from redraft.loop import strategies
from redraft.loop.budget import Meter
from redraft.loop.history import RunHistory
from redraft.loop.roles import Roles
from redraft.loop.steps import LoopSteps
from redraft.loop.stops import first_stop
from redraft.loop.strategies import Event, FirstDraftEvents, StatusNote, StrategyContext
from redraft.models import ModelError
from redraft.records import Execution, Round, Rubric, Stop, Task


def run_loop(
    task: Task,
    roles: Roles,
    rubric: Rubric,
    *,
    draft: str | None = None,
    earlier: Sequence[Round] = (),
    execution: Execution | None = None,
    cancelled: Callable[[], bool] = lambda: False,
) -> Iterator[Event]:
    """Yield steps and each new round, then one stop. With `earlier`, carry on and ignore `draft`.

    Given neither, `rubric.strategy` decides how round 0 is written. A plan also yields its `Execution` each
    time that moves on. The latest belongs in `Run.execution`, and is passed back to carry on.
    """
    history = RunHistory(earlier)
    planning = execution.calls if execution and not history.request else ()
    meter = Meter(rubric.limits, [*planning, *history.calls], cancelled)
    context = StrategyContext(LoopSteps(task.under(rubric.constraints), roles, rubric, history, meter))
    try:
        stop = (yield from _start(context, draft, execution)) or (yield from _refine(context.loop_steps))
    except ModelError as error:
        stop = meter.failure(str(error))
    yield stop.model_copy(update={"calls": context.take()})


def _start(context: StrategyContext, draft: str | None, execution: Execution | None) -> FirstDraftEvents:
    """Write the first draft if there is none, and assess the starting draft if it needs that."""
    if not context.loop_steps.history.rounds and draft is None:
        if context.loop_steps.roles.writer is None:
            return Stop(reason="needs_human", detail="There is no draft, and no model to write one.")
        if context.strategy.kind == "best_of_n":
            return (yield from strategies.best_of_n(context))
        if context.strategy.kind == "self_consistency":
            return (yield from strategies.majority_answer(context))
        if context.strategy.kind == "plan":
            return (yield from strategies.plan_and_execute(context, execution))
        yield StatusNote("Writing v0")
    if execution:
        context.loop_steps = strategies.with_requirements(
            context.loop_steps, strategies.success_criteria(execution.plan)
        )
    if opening := context.loop_steps.round_to_assess(draft):
        yield StatusNote(f"Assessing v{opening.number}")
        yield context.loop_steps.history.add(context.loop_steps.assess(opening))
    return None


def _refine(loop_steps: LoopSteps) -> Generator[StatusNote | Round, None, Stop]:
    """Revise, assess and gate until a stop rule holds."""
    history = loop_steps.history
    while True:
        targets = loop_steps.choose_targets()
        if stop := loop_steps.stop_if_model_needed() or first_stop(
            history, targets, loop_steps.rubric, loop_steps.meter
        ):
            return stop
        yield StatusNote(f"Revising v{history.kept.number}")
        revision = loop_steps.revise(targets)
        yield StatusNote(f"Assessing v{revision.number}")
        yield history.add(loop_steps.gate(loop_steps.assess(revision)))
