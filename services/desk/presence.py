"""Who has a batch open at the desk. It is kept in the server's memory, since it is stale within seconds."""

import threading
import time
from pathlib import Path
from typing import NamedTuple

from services.desk.session import Sitting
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


def arrive(batch: Batch, sitting: Sitting, run: str | None) -> None:
    visit = Visit(sitting.reviewer, sitting.work, None if sitting.blind else run, time.monotonic() + _LASTS)
    with _lock:
        _visits[batch.folder, sitting.reviewer, sitting.work] = visit


def leave(batch: Batch, sitting: Sitting) -> None:
    with _lock:
        _visits.pop((batch.folder, sitting.reviewer, sitting.work), None)


def others(batch: Batch, sitting: Sitting) -> list[Visit]:
    """Return the other people's visits to the batch."""
    now = time.monotonic()
    with _lock:
        for key in [key for key, visit in _visits.items() if visit.until < now]:
            del _visits[key]
        here = (visit for key, visit in _visits.items() if key[0] == batch.folder)
        return [visit for visit in here if visit.reviewer != sitting.reviewer]
