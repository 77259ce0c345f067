"""Does the slow first steps while the browser is still loading Streamlit, when the server would be idle."""

import ctypes
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib import import_module

from redraft.errors import RedraftError
from services.integrations.timers import run_timers
from services.workspace import current

_M_ARENA_MAX = -8
_FIRST_PAGE_SECONDS = 4
"""How long the first page has the processor to itself."""


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    # Saving a decision makes dozens of system calls, and after each waits this long for a busy thread.
    sys.setswitchinterval(0.001)
    _share_one_heap()
    stopped = threading.Event()
    threading.Thread(target=_warm_up, args=(stopped,), name="warm-up", daemon=True).start()
    with run_timers():
        yield
    stopped.set()


def _share_one_heap() -> None:
    """Make all threads allocate from one heap, on Linux.

    glibc gives each thread a heap that keeps what was freed, so a busy server would grow for minutes.
    """
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)


def _warm_up(stopped: threading.Event) -> None:
    # Streamlit imports these during the first run of any page.
    for name in ("pandas", "PIL.Image"):
        import_module(name)
    with suppress(RedraftError):  # The first page meets the same fault, and shows it.
        current().batches()
        if current().exists:
            current().create()  # So that no reviewer's first decision waits for an upgrade.
        current().finish_deleting()
        if not stopped.wait(_FIRST_PAGE_SECONDS):
            _prepare_overview()


def _prepare_overview() -> None:
    """Work out the Overview's figures, most of which hold until runs are added."""
    from services.analysis.overview import choose_opening_batch, get_overview  # Slow, since it needs pandas.

    get_overview(current(), choose_opening_batch(current())).scores()
