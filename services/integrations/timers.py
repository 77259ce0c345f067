"""Runs the server's work that no request asks for: storing traces that have gone quiet, and the webhook."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from services.integrations import traces, webhook
from services.workspace import Workspace, current

_log = logging.getLogger(__name__)


@contextmanager
def run_timers() -> Iterator[None]:
    """Run each task on a thread of its own, so that a slow webhook holds up no trace."""
    stopped = threading.Event()
    for seconds, task in ((0.5, traces.store_quiet_traces), (0.5, webhook.deliver), (60, _expire_spans)):
        threading.Thread(
            target=_repeat, args=(task, seconds, stopped), name=task.__name__, daemon=True
        ).start()
    try:
        yield
    finally:
        stopped.set()


def _expire_spans(workspace: Workspace) -> None:
    workspace.live.spans.expire(traces.LATE_SECONDS)


def _repeat(task: Callable[[Workspace], None], seconds: float, stopped: threading.Event) -> None:
    while not stopped.wait(seconds):
        try:
            task(current())
        except Exception:  # Nobody else would hear of it, and the work is still there to be tried again.
            _log.exception("%s failed, and will be tried again.", task.__name__)
            stopped.wait(30)
