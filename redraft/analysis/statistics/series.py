"""Rates and means over parallel lists of groups and values, fast enough for 100,000 runs."""

from collections.abc import Hashable, Sequence

from redraft.analysis.cache import cache_per_snapshot
from redraft.analysis.statistics.intervals import Estimate, Rate, mean, rate, rate_of
from redraft.records import RunFacts, Verdict

PASSES: dict[Verdict | None, bool | None] = {"pass": True, "fail": False, "unknown": None, None: None}
_CLUSTERS = 500


@cache_per_snapshot
def groups_of(runs: Sequence[RunFacts]) -> Sequence[int]:
    """Return each run's group, as `intervals.group_of` does, but as the position of its first run."""
    first: dict[Hashable, int] = {}
    return [first.setdefault(run.group, at) if run.group else at for at, run in enumerate(runs)]


def rate_by(groups: Sequence[int], outcomes: Sequence[bool | None]) -> Rate:
    """Return the rate of the outcomes, resampling only if some group holds several."""
    if len(set(groups)) < len(groups):
        return rate(zip(groups, outcomes, strict=True))
    unknown = outcomes.count(None)
    return rate_of(outcomes.count(True), len(outcomes) - unknown, unknown)


def mean_by(groups: Sequence[int], values: Sequence[float | None]) -> Estimate:
    """Return the mean of the values, resampling whole groups.

    Resampling takes time for every group, so very many are dealt, each whole, into fewer clusters.
    """
    known = dict.fromkeys(group for group, value in zip(groups, values, strict=True) if value is not None)
    cluster = {group: at % _CLUSTERS for at, group in enumerate(known)}
    return mean(zip(map(cluster.get, groups), values, strict=True))
