"""The order in which drafts come to a reviewer."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain

from redraft.records import RunFacts
from services.desk.sitting import Mode, Ref, Sitting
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
        """The drafts on which this reviewer has answered the queue's question."""

    def __len__(self) -> int:
        return len(self._order.refs)

    @property
    def done_count(self) -> int:
        return sum(ref in self._order.places for ref in self.latest_first)

    def position(self, ref: Ref) -> int | None:
        place = self._order.places.get(self._listed(ref))
        return None if place is None else place + 1

    def neighbours(self, ref: Ref) -> tuple[Ref | None, Ref | None]:
        place = self._place(ref)
        before = place - 1 if self.position(ref) else place
        refs = self._order.refs
        return refs[before] if before >= 0 else None, refs[place + 1] if place + 1 < len(refs) else None

    def waiting(self, after: Ref | None) -> Iterator[Ref]:
        """What is still to decide: first what follows, then what was skipped."""
        after = after or next(iter(self.latest_first), None)
        start = self._place(after) + 1 if after else 0
        refs = self._order.refs
        following = (refs[place] for place in chain(range(start, len(refs)), range(start)))
        return (ref for ref in following if not self.done(ref))

    def opening(self, run: RunFacts) -> Ref:
        """Where a link to the run leads."""
        refs = [Ref(run.id, each.number) for each in run.rounds]
        return next((ref for ref in refs if self.position(ref) and not self.done(ref)), refs[0])

    def _listed(self, ref: Ref) -> Ref:
        return ref

    def _place(self, ref: Ref) -> int:
        """A draft outside the queue stands just after its run's nearest earlier one."""
        places, (run, round_) = self._order.places, self._listed(ref)
        earlier = (Ref(run, number) for number in range(round_, max(round_ - 100, -1), -1))
        return next((places[each] for each in earlier if each in places), -1)


class EditQueue(Queue):
    """Each run once. A run has one final text, so one editor's decision settles it for all."""

    def __init__(self, batch: Batch, order: Order, latest_first: list[Ref]) -> None:
        super().__init__(order, self._settled, latest_first)
        self._batch = batch

    @property
    def done_count(self) -> int:
        runs = self._batch.runs
        return sum(runs[run].rounds[-1].number == round_ for run, round_ in self._batch.ledger.copies.copy())

    def opening(self, run: RunFacts) -> Ref:
        return Ref(run.id, original_of(run))

    def _settled(self, ref: Ref) -> bool:
        run = self._batch.runs[ref.run]
        return run.stop_reason is None or (run.id, run.rounds[-1].number) in self._batch.ledger.copies

    def _listed(self, ref: Ref) -> Ref:
        return self.opening(self._batch.runs[ref.run])


def queue_for(batch: Batch, sitting: Sitting) -> Queue:
    order = _order(batch, sitting.mode, batch.run_version)
    decided = batch.ledger.decided.get((sitting.reviewer, sitting.question), {}).copy()
    latest_first = [Ref(*at) for at in reversed(decided)]
    if sitting.mode == "edit":
        return EditQueue(batch, order, latest_first)
    return Queue(order, decided.__contains__, latest_first)


def original_of(run: RunFacts) -> int:
    """The round that an editor starts from: the text that was last sent back, or else the first draft."""
    return next((each.number for each in reversed(run.rounds) if each.by_editor), run.rounds[0].number)


@lru_cache(maxsize=4)
def _order(batch: Batch, mode: Mode, version: int) -> Order:
    """`version` is here only as part of the cache's key."""
    runs = list(batch.runs.values())
    if mode == "edit":
        return Order(Ref(run.id, original_of(run)) for run in runs if run.rounds)
    return Order(ref for run in runs for ref in _to_label(run))


def _to_label(run: RunFacts) -> list[Ref]:
    """The assessed drafts. A run that came with no assessment at all is there to be labelled too."""
    assessed = [each for each in run.rounds if each.verdict or each.score is not None or each.findings]
    rounds = assessed or (run.rounds if run.stop_reason else ())
    return [Ref(run.id, each.number) for each in rounds]
