"""Holds drafts for one reviewer for a while, so that none gets more labels than were asked for."""

import time
from collections.abc import Callable, Iterable
from itertools import islice
from typing import TypeVar

from services.workspace import Batch

Draft = TypeVar("Draft", bound=tuple[str, int])


def reserve(
    batch: Batch,
    holder: tuple[str, str],
    wanted: Iterable[Draft],
    count: int,
    room: Callable[[Draft, set[str]], bool],
    minutes: float,
) -> list[Draft]:
    """The first `count` drafts that have `room` beside the others who hold them.

    `holder` is the kind of work and the reviewer. What they held before stays theirs until it expires,
    because their answer may still be in the browser's outbox.
    """
    work, reviewer = holder
    with batch.reservations.editing() as state:
        batch.refresh()
        now = time.time()
        held = {tuple(each[:4]): each[4] for each in state.get("held", ()) if each[4] > now}
        others: dict[tuple[str, int], set[str]] = {}
        for kind, name, run, round_ in held:
            if kind == work and name != reviewer:
                others.setdefault((run, round_), set()).add(name)
        granted = list(islice((draft for draft in wanted if room(draft, others.get(draft, set()))), count))
        held |= {(work, reviewer, *draft): now + minutes * 60 for draft in granted}
        state["held"] = [[*key, until] for key, until in held.items() if not _answered(batch, *key)]
    return granted


def reserved_by(batch: Batch) -> list[str]:
    """A reviewer's name for each draft that they hold."""
    held = batch.reservations.read().get("held", ())
    return [each[1] for each in held if each[4] > time.time() and not _answered(batch, *each[:4])]


def _answered(batch: Batch, work: str, reviewer: str, run: str, round_: int) -> bool:
    if work == "copy":
        round_ = batch.runs[run].rounds[-1].number
    return any(
        each.facts.reviewer == reviewer and each.facts.question == work.removeprefix("blind ")
        for each in batch.ledger.in_force(run, round_)
    )
