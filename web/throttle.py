"""Slows down a client that keeps sending wrong secrets."""

import math
import threading
import time
from collections import Counter

from starlette.requests import Request

MOST_FAILURES = 20
WINDOW = 60
"""The seconds for which failures are counted, before the counts start again."""


class Throttle:
    """A count of failures by address. A right secret always works, as many people may share one address."""

    def __init__(self) -> None:
        self._failures: Counter[str] = Counter()
        self._until = 0.0
        self._lock = threading.Lock()

    def record_failure(self, request: Request) -> int | None:
        """Count a failure. Once there are too many, return how many seconds the client should wait."""
        address, now = request.client.host if request.client else "", time.monotonic()
        with self._lock:
            if now >= self._until:
                self._failures.clear()
                self._until = now + WINDOW
            self._failures[address] += 1
            return math.ceil(self._until - now) if self._failures[address] > MOST_FAILURES else None
