"""The tag beside the critic's score. It must cost the desk next to nothing."""

import threading
import time
from collections.abc import Callable
from typing import NamedTuple
from weakref import WeakKeyDictionary

from redraft.records import Record, RunFacts
from services.workspace import Workspace

_SLOW = 0.1
_PATIENCE = 100
"""Sums that were slow are done again only after this many times as long."""


class TrustTag(Record):
    status: str
    label: str
    sentence: str


_UNAUDITED = TrustTag(
    status="more_labels",
    label="Uncalibrated",
    sentence="Nobody has audited this critic, so its scores are only claims.",
)
_LABELS = {"trusted": "Trusted", "not_trusted": "Not trusted", "more_labels": _UNAUDITED.label}


class _Known(NamedTuple):
    version: tuple[int, ...]
    good_until: float
    tag: Callable[[RunFacts], TrustTag]


_known: WeakKeyDictionary[Workspace, _Known] = WeakKeyDictionary()
_summing = threading.Lock()


def trust_tag(workspace: Workspace, run: RunFacts) -> TrustTag:
    """Only blind labels can change it, so the desk's own decisions and a running job cost nothing."""
    version = tuple(each.ledger.blind_version for each in workspace.batches())
    if not any(version):
        return _UNAUDITED
    # One thread does the sums. The others go on with the last ones, if there are any.
    if _summing.acquire(blocking=workspace not in _known):
        try:
            _renew(workspace, version)
        finally:
            _summing.release()
    return _known[workspace].tag(run)


def _renew(workspace: Workspace, version: tuple[int, ...]) -> None:
    known, now = _known.get(workspace), time.monotonic()
    if known is None or (known.version != version and now >= known.good_until):
        started = time.thread_time()  # Not the clock, which also counts waiting for other requests.
        tag = _tags(workspace)
        took = time.thread_time() - started
        _known[workspace] = _Known(version, now + (took * _PATIENCE if took > _SLOW else 0), tag)


def _tags(workspace: Workspace) -> Callable[[RunFacts], TrustTag]:
    # Here, so that a desk with no audit behind it does not load numpy.
    from redraft.analysis.labels import critic_of
    from services.trust import standings

    tags = {
        critic: TrustTag(
            status=each.status, label=_LABELS[each.status], sentence=f"{each.sentence} {each.detail}"
        )
        for critic, each in standings(workspace).items()
    }
    return lambda run: tags.get(critic_of(run), _UNAUDITED)
