"""Gives requests that save priority over requests that fetch ahead.

A save makes dozens of system calls under the batch's lock, and after each it waits for the interpreter
behind every thread that computes. Beside constant fetching, saves would queue for many seconds.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

_MAX_FETCHES = 2
"""How many fetches may run at once. More than one, so that one long draft does not hold up everybody."""
_PAUSE, _MOST_PAUSES = 0.005, 60


class SavePriority:
    """A limiter that makes fetches wait briefly for saves. Only the event loop's thread may use it."""

    def __init__(self) -> None:
        self._saves = 0
        self._fetches = asyncio.Semaphore(_MAX_FETCHES)

    @asynccontextmanager
    async def saving(self) -> AsyncIterator[None]:
        self._saves += 1
        try:
            yield
        finally:
            self._saves -= 1

    @asynccontextmanager
    async def fetching(self) -> AsyncIterator[None]:
        async with self._fetches:
            for _ in range(_MOST_PAUSES):
                if not self._saves:
                    break
                await asyncio.sleep(_PAUSE)
            yield
