"""The order in which drafts come to a reviewer."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain

from redraft.records import RunFacts
from services.desk.sitting import Ref, Sitting
from services.workspace import Batch


class Order:
    def __init__(self, refs: Iterable[Ref]) -> None:
        self.refs = list(refs)
        self.places = {ref: place for place, ref in enumerate(self.refs)}


class Queue:
    """One reviewer's way through an order. It stores nothing: the decisions say where they left off."""

    def __init__(self, order: Order, done: Callable[[Ref], bool], latest_first: list[Ref]) -> None:
        self._order = order
        self.done = done
        self.latest_first = latest_first

    def __len__(self) -> int:
        return len(self._order.refs)

    @property
    def done_count(self) -> int:
        return sum(ref in self._order.places for ref in self.latest_first)

    def position(self, ref: Ref) -> int | None:
        place = self._order.places.get(ref)
        return None if place is None else place + 1

    def neighbours(self, ref: Ref) -> tuple[Ref | None, Ref | None]:
        place = self._place(ref)
        before = place - 1 if ref in self._order.places else place
        refs = self._order.refs
        return refs[before] if before >= 0 else None, refs[place + 1] if place + 1 < len(refs) else None

    def waiting(self, after: Ref | None) -> Iterator[Ref]:
        """What is still to decide: first what follows, then what was skipped."""
        after = after or next(iter(self.latest_first), None)
        start = self._place(after) + 1 if after else 0
        refs = self._order.refs
        following = (refs[place] for place in chain(range(start, len(refs)), range(start)))
        return (ref for ref in following if not self.done(ref))

    def _place(self, ref: Ref) -> int:
        """A draft outside the queue stands just after its run's nearest earlier one."""
        places = self._order.places
        earlier = (Ref(ref.run, number) for number in range(ref.round, max(ref.round - 100, -1), -1))
        return next((places[each] for each in earlier if each in places), -1)


def queue_for(batch: Batch, sitting: Sitting) -> Queue:
    decided = batch.ledger.decided.get((sitting.reviewer, "verdict"), {}).copy()
    return Queue(
        _order(batch, batch.run_version), decided.__contains__, [Ref(*at) for at in reversed(decided)]
    )


@lru_cache(maxsize=4)
def _order(batch: Batch, version: int) -> Order:
    """`version` is here only as part of the cache's key."""
    return Order(ref for run in list(batch.runs.values()) for ref in _to_label(run))


def _to_label(run: RunFacts) -> list[Ref]:
    """The assessed drafts. A run that came with no assessment at all is there to be labelled too."""
    assessed = [each for each in run.rounds if each.verdict or each.score is not None or each.findings]
    rounds = assessed or (run.rounds if run.stop_reason else ())
    return [Ref(run.id, each.number) for each in rounds]
