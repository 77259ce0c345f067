"""Keeps a batch's drafts sorted as its runs change.

A running job changes a run several times a second, and sorting a large batch each time would stall the desk.
"""

import threading
from bisect import bisect_left
from collections.abc import Callable, Iterable
from itertools import zip_longest
from typing import Any, NamedTuple

from redraft.records import RunFacts
from services.workspace import Batch
from storage.gc_pause import pause_gc


class Ref(NamedTuple):
    """One draft of a batch."""

    run: str
    round: int


Key = tuple[Any, ...]
Listing = Callable[[RunFacts], Iterable[tuple[Key, Ref]]]
"""Lists a run's drafts, each with its sort key. Drafts with equal keys keep the order of the batch."""


class Order:
    """A sorted list of drafts. It is immutable, so threads can share it."""

    def __init__(self, keys: dict[Ref, Key], refs: list[Ref] | None = None) -> None:
        self.keys = keys
        self.refs = sorted(keys, key=keys.__getitem__) if refs is None else refs

    def place(self, ref: Ref) -> int | None:
        """Return the draft's index, or None if it is not in the order."""
        key = self.keys.get(ref)
        return None if key is None else bisect_left(self.refs, key, key=self.keys.__getitem__)

    def changed(self, gone: Iterable[Ref], come: dict[Ref, Key]) -> "Order":
        """Return a copy without the drafts in `gone`, and with those in `come`."""
        keys, refs = self.keys.copy(), self.refs.copy()
        for ref in gone:
            del refs[bisect_left(refs, keys[ref], key=keys.__getitem__)], keys[ref]
        for ref, key in come.items():
            refs.insert(bisect_left(refs, key, key=keys.__getitem__), ref)
            keys[ref] = key
        return Order(keys, refs)


class Ordering:
    """The source of a batch's current `Order`, which it updates as the runs change."""

    def __init__(self, batch: Batch, listing_for: Callable[[list[RunFacts]], Listing]) -> None:
        """Start with an empty order.

        `listing_for` may look at the whole batch. It is called again once 1% of the runs have changed.
        """
        self._batch = batch
        self._listing_for = listing_for
        self._listing: Listing = lambda _: ()
        self._order: Order = Order({})
        self._runs: list[RunFacts] = []
        self._version: int | None = None
        self._changes = 0
        # Held while sorting, or every waiting request would sort for itself.
        self._lock = threading.Lock()

    def current(self) -> Order:
        with self._lock:
            if (version := self._batch.run_version) != self._version:
                self._update(list(self._batch.runs.values()))
                self._version = version
            return self._order

    def _update(self, runs: list[RunFacts]) -> None:
        places = [at for at, (old, new) in enumerate(zip_longest(self._runs, runs)) if old is not new]
        self._changes += len(places)
        if self._changes > len(runs) // 100:
            with pause_gc():
                self._listing, self._changes = self._listing_for(runs), 0
                self._order = Order(self._sort_keys(runs, range(len(runs))))
        else:
            self._order = self._order.changed(
                self._sort_keys(self._runs, places), self._sort_keys(runs, places)
            )
        self._runs = runs

    def _sort_keys(self, runs: list[RunFacts], places: Iterable[int]) -> dict[Ref, Key]:
        return {
            ref: (*key, at, ref[1]) for at in places if at < len(runs) for key, ref in self._listing(runs[at])
        }
