"""Decisions change far more often than runs, so what is worked out from runs alone is kept with them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, wraps
from typing import Any, TypeVar, cast

from redraft.records import DraftKey, RunFacts

T = TypeVar("T")


class Snapshot(tuple[RunFacts, ...]):
    @cached_property
    def known(self) -> dict[object, Any]:
        return {}


def once(work: Callable[[Sequence[RunFacts]], T]) -> Callable[[Sequence[RunFacts]], T]:
    """The result is shared with later callers: do not change it."""

    @wraps(work)
    def kept(runs: Sequence[RunFacts]) -> T:
        if not isinstance(runs, Snapshot):
            return work(runs)
        if work not in runs.known:
            runs.known[work] = work(runs)
        return cast(T, runs.known[work])

    return kept


def runs_with(runs: Sequence[RunFacts], drafts: Iterable[DraftKey]) -> list[RunFacts]:
    """Those that have one of the drafts, in their own order."""
    if not (wanted := {(batch, run) for batch, run, _ in drafts}):
        return []
    places = _places(runs)
    found = (places[batch].get(run) for batch, run in wanted if batch in places)
    return [runs[at] for at in sorted(at for at in found if at is not None)]


@once
def _places(runs: Sequence[RunFacts]) -> Mapping[str, Mapping[str, int]]:
    places: dict[str, dict[str, int]] = defaultdict(dict)
    for at, run in enumerate(runs):
        places[run.batch][run.id] = at
    return places
