"""Tracks who has a batch open at the desk, in memory, since that is stale within seconds."""

import threading
import time
from pathlib import Path
from typing import NamedTuple

from services.desk.session import ReviewSession
from services.workspace import Batch

_LASTS = 7
"""Seconds. An open desk asks every two."""


class Visit(NamedTuple):
    reviewer: str
    work: str
    run: str | None
    """None in a blind mode."""
    until: float


_visits: dict[tuple[Path, str, str], Visit] = {}
_lock = threading.Lock()


def arrive(batch: Batch, session: ReviewSession, run: str | None) -> None:
    visit = Visit(session.reviewer, session.work, None if session.blind else run, time.monotonic() + _LASTS)
    with _lock:
        _visits[batch.folder, session.reviewer, session.work] = visit


def leave(batch: Batch, session: ReviewSession) -> None:
    with _lock:
        _visits.pop((batch.folder, session.reviewer, session.work), None)


def list_other_visits(batch: Batch, session: ReviewSession) -> list[Visit]:
    """Return the other people's visits to the batch."""
    now = time.monotonic()
    with _lock:
        for key in [key for key, visit in _visits.items() if visit.until < now]:
            del _visits[key]
        here = (visit for key, visit in _visits.items() if key[0] == batch.folder)
        return [visit for visit in here if visit.reviewer != session.reviewer]
