"""Holds drafts for one reviewer for a while, so that none gets more labels than were asked for."""

import time
from collections.abc import Callable, Collection, Iterable
from itertools import islice
from typing import NamedTuple, TypeVar

from services.access.acting import require
from services.workspace import Batch, Workspace, batch_named

Draft = TypeVar("Draft", bound=tuple[str, int])
Held = dict[tuple[str, str, str, int], float]
"""When each reservation ends, by kind of work, reviewer, run and round."""

_SLACK = 10
"""Seconds. A reservation that would gain less is not written again."""


class ReservationRequest(NamedTuple):
    """One reviewer's request to reserve drafts."""

    work: str
    reviewer: str
    seconds: float
    """How long the drafts are to be held."""
    colleagues: Collection[str] = ()
    """Who else is at the same work, with reservations or without."""
    spare: Collection[tuple[str, int]] = ()
    """Drafts to let go unless granted again. Others stay, as their answers may be in the browser's outbox."""


def reserve(
    batch: Batch,
    claim: ReservationRequest,
    wanted: Iterable[Draft],
    count: int,
    room: Callable[[Draft, set[str]], bool],
) -> list[Draft]:
    """Reserve and return the first available draft and a fair share of more, up to `count`.

    `room` says whether a draft is available, given the other people who hold it.
    """
    own = (claim.work, claim.reviewer)
    with batch.reservations.editing() as state:
        batch.refresh()
        held = _drop_ended(batch, state.get("held", ()))
        others: dict[tuple[str, int], set[str]] = {}
        for work, name, run, round_ in held:
            if work == claim.work and name != claim.reviewer:
                others.setdefault((run, round_), set()).add(name)
        people = len({claim.reviewer, *claim.colleagues}.union(*others.values()))
        free = (draft for draft in wanted if room(draft, others.get(draft, set())))
        granted = _fair_share(list(islice(free, count * max(people, 2))), people)[:count]
        for run, round_ in set(claim.spare).difference(granted):
            held.pop((*own, run, round_), None)
        until = time.time() + claim.seconds
        for run, round_ in granted:
            if until > held.get((*own, run, round_), 0) + _SLACK:
                held[(*own, run, round_)] = until
        state["held"] = [[*key, until] for key, until in held.items()]
    return granted


def _fair_share(free: list[Draft], people: int) -> list[Draft]:
    """Return the draft to show, and a share of the rest. A lone reviewer leaves half for the next."""
    return free[: 1 + (len(free) // 2 if people == 1 else (len(free) - 1) // people)]


def release_as_admin(workspace: Workspace, batch: str, reviewer: str) -> None:
    """End all of someone's reservations, as an admin."""
    require("admin")
    release_all(batch_named(workspace, batch), reviewer)


def release_all(batch: Batch, reviewer: str, drafts: Collection[tuple[str, int]] | None = None) -> None:
    """End the reviewer's reservations, or those on these drafts."""

    def is_released(each: list[object]) -> bool:
        return each[1] == reviewer and (drafts is None or tuple(each[2:4]) in drafts)

    if any(map(is_released, batch.reservations.read().get("held", ()))):
        with batch.reservations.editing() as state:
            state["held"] = [each for each in state.get("held", ()) if not is_released(each)]


def list_holders(batch: Batch) -> list[str]:
    """Return a reviewer's name for each draft that they hold."""
    return [key[1] for key in _drop_ended(batch, batch.reservations.read().get("held", ()))]


def _drop_ended(batch: Batch, stored: Iterable[tuple[str, str, str, int, float]]) -> Held:
    """Return the stored reservations that have neither expired nor been answered."""
    now = time.time()
    return {
        (work, name, run, round_): until
        for work, name, run, round_, until in stored
        if until > now and run in batch.runs and not _is_answered(batch, work, name, run, round_)
    }


def _is_answered(batch: Batch, work: str, reviewer: str, run: str, round_: int) -> bool:
    if work == "copy":
        return batch.ledger.copy_of(batch.runs[run]) is not None
    return any(
        each.facts.reviewer == reviewer and each.facts.question == work.removeprefix("blind ")
        for each in batch.ledger.in_force(*batch.ledger.latest(run, round_))
    )
