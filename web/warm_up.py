"""Does the slow first steps while the browser is still loading Streamlit, when the server would be idle."""

import ctypes
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib import import_module

from redraft.errors import RedraftError
from services.live.timers import run_timers
from services.workspace import current

_M_ARENA_MAX = -8


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    # Saving a decision makes dozens of system calls, and after each waits this long for a busy thread.
    sys.setswitchinterval(0.001)
    _share_one_heap()
    threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()
    with run_timers():
        yield


def _share_one_heap() -> None:
    """Make all threads allocate from one heap, on Linux.

    glibc gives each thread a heap that keeps what was freed, so a busy server would grow for minutes.
    """
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)


def _warm_up() -> None:
    # Streamlit imports these during the first run of any page.
    for name in ("pandas", "PIL.Image"):
        import_module(name)
    with suppress(RedraftError):  # The first page meets the same fault, and shows it.
        current().batches()
        if current().exists:
            current().create()  # So that no reviewer's first decision waits for an upgrade.
        current().finish_deleting()
