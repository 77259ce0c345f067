"""The loop: draft → assess → stop? → revise the worst finding → assess → gate → keep or go back."""

from collections.abc import Callable, Generator, Iterator, Sequence

from redraft.loop import strategies
from redraft.loop.history import Trail
from redraft.loop.meter import Meter
from redraft.loop.roles import Roles
from redraft.loop.steps import Moves
from redraft.loop.stops import first_stop
from redraft.loop.strategies import Event, Opening, Work
from redraft.loop.strategies import Step as Step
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
    trail = Trail(earlier)
    planning = execution.calls if execution and not trail.request else ()
    meter = Meter(rubric.limits, [*planning, *trail.calls], cancelled, lambda: trail.owes_revision)
    work = Work(Moves(task.under(rubric.constraints), roles, rubric, trail, meter))
    try:
        stop = (yield from _start(work, draft, execution)) or (yield from _refine(work.moves))
    except ModelError as error:
        stop = meter.failure(str(error))
    yield stop.model_copy(update={"calls": work.take()})


def _start(work: Work, draft: str | None, execution: Execution | None) -> Opening:
    """Write the first draft if there is none, and assess the starting draft if it needs that."""
    if not work.moves.trail.rounds and draft is None:
        if work.moves.roles.writer is None:
            return Stop(reason="needs_human", detail="There is no draft, and no model to write one.")
        if work.strategy.kind == "best_of_n":
            return (yield from strategies.best_of_n(work))
        if work.strategy.kind == "self_consistency":
            return (yield from strategies.majority_answer(work))
        if work.strategy.kind == "plan":
            return (yield from strategies.plan_and_execute(work, execution))
        yield Step("Writing v0")
    if execution:
        work.moves = strategies.held_to(work.moves, strategies.success_criteria(execution.plan))
    if opening := work.moves.opening(draft):
        yield Step(f"Assessing v{opening.number}")
        yield work.moves.trail.add(work.moves.assess(opening))
    return None


def _refine(moves: Moves) -> Generator[Step | Round, None, Stop]:
    """Revise, assess and gate until a stop rule holds."""
    trail = moves.trail
    while True:
        targets = moves.choose_targets()
        if stop := moves.unable() or first_stop(trail, targets, moves.rubric, moves.meter):
            return stop
        yield Step(f"Revising v{trail.kept.number}")
        revision = moves.revise(targets)
        yield Step(f"Assessing v{revision.number}")
        yield trail.add(moves.gate(moves.assess(revision)))
