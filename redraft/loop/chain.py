"""The loop: draft → assess → stop? → revise the worst finding → assess → gate → keep or go back."""

from collections.abc import Callable, Generator, Iterator, Sequence
from typing import NamedTuple

from redraft.loop.meter import Meter
from redraft.loop.moves import Moves
from redraft.loop.roles import Roles
from redraft.loop.stops import first_stop
from redraft.loop.trail import Trail
from redraft.models import ModelError
from redraft.records import Round, Rubric, Stop, Task


class Step(NamedTuple):
    """A note of what the loop is about to do."""

    message: str


def run_loop(
    task: Task,
    roles: Roles,
    rubric: Rubric,
    *,
    draft: str | None = None,
    earlier: Sequence[Round] = (),
    cancelled: Callable[[], bool] = lambda: False,
) -> Iterator[Step | Round | Stop]:
    """Yields steps and each new round, then one stop. With `earlier` it carries on, and ignores `draft`."""
    trail = Trail(earlier)
    meter = Meter(rubric.limits, trail.calls, cancelled)
    try:
        stop = yield from _refine(Moves(task, roles, rubric, trail, meter), trail, meter, draft)
    except ModelError as error:
        stop = meter.failure(str(error))
    yield stop.model_copy(update={"calls": meter.take()})


def _refine(
    moves: Moves, trail: Trail, meter: Meter, draft: str | None
) -> Generator[Step | Round, None, Stop]:
    if not trail.rounds and draft is None:
        if moves.roles.writer is None:
            return Stop(reason="needs_human", detail="There is no draft, and no model to write one.")
        yield Step("Writing v0")
    if opening := moves.opening(draft):
        yield Step(f"Assessing v{opening.number}")
        yield trail.add(moves.assess(opening))
    while True:
        targets = moves.choose_targets()
        if stop := first_stop(trail, targets, moves.rubric, meter):
            return stop
        yield Step(f"Revising v{trail.kept.number}")
        revision = moves.revise(targets)
        yield Step(f"Assessing v{revision.number}")
        yield trail.add(moves.gate(moves.assess(revision)))
