"""Caches what is computed from runs alone, since decisions change far more often than runs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, wraps
from typing import Any, TypeVar, cast

from redraft.records import DraftKey, RunFacts

T = TypeVar("T")


class Snapshot(tuple[RunFacts, ...]):
    """A fixed tuple of runs, with a cache of the results computed from it."""

    @cached_property
    def known(self) -> dict[object, Any]:
        return {}


def cache_per_snapshot(work: Callable[[Sequence[RunFacts]], T]) -> Callable[[Sequence[RunFacts]], T]:
    """Decorate a function of runs so that it is computed once for each `Snapshot`.

    The result is shared with later callers: do not change it.
    """

    @wraps(work)
    def cached(runs: Sequence[RunFacts]) -> T:
        if not isinstance(runs, Snapshot):
            return work(runs)
        if work not in runs.known:
            runs.known[work] = work(runs)
        return cast(T, runs.known[work])

    return cached


def runs_with(runs: Sequence[RunFacts], drafts: Iterable[DraftKey]) -> list[RunFacts]:
    """Return the runs that have one of the drafts, in their original order."""
    if not (wanted := {(batch, run) for batch, run, _ in drafts}):
        return []
    positions = _index_runs(runs)
    found = (positions[batch].get(run) for batch, run in wanted if batch in positions)
    return [runs[at] for at in sorted(at for at in found if at is not None)]


@cache_per_snapshot
def _index_runs(runs: Sequence[RunFacts]) -> Mapping[str, Mapping[str, int]]:
    """Return each run's position, by batch and id."""
    positions: dict[str, dict[str, int]] = defaultdict(dict)
    for at, run in enumerate(runs):
        positions[run.batch][run.id] = at
    return positions
