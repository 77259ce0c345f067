"""Decides which drafts a review session works through, and in what order."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from statistics import median

from redraft.analysis.verdicts import is_disputed, is_tied
from redraft.records import RoundFacts, RunFacts
from services.desk.session import Ref, ReviewSession
from services.labelling.ordering import Key, Listing, Order, Ordering
from services.labelling.plan import hash_rank, sample_order
from services.workspace import Batch

_BADNESS = {"fail": 0, "unknown": 1, None: 1, "pass": 2}


def order_for(batch: Batch, session: ReviewSession) -> Order:
    if session.mode == "audit":
        return sample_order(batch, session.sample)
    if session.order == "disputed":
        return Order({ref: (place,) for place, ref in enumerate(disputed_drafts(batch))})
    return _ordering(batch, session.mode, session.order).current()


def disputed_drafts(batch: Batch) -> list[Ref]:
    """Return the drafts on which people disagree, or whose blind labels are tied, adjudicated or not."""
    blind = batch.ledger.blind
    return [
        Ref(*draft)
        for draft, in_force in batch.ledger.verdicts.copy().items()
        if is_disputed(in_force) or is_tied(blind.get(draft, ()))
    ]


def original_of(run: RunFacts) -> int:
    """Return the round that an editor starts from: the text last sent back, or else the first draft."""
    return next((each.number for each in reversed(run.rounds) if each.by_editor), run.rounds[0].number)


def drafts_to_label(run: RunFacts) -> list[Ref]:
    return [Ref(run.id, each.number) for each in _labelled_rounds(run)]


def _labelled_rounds(run: RunFacts) -> Sequence[RoundFacts]:
    """Return the assessed drafts, or all drafts of a run that came with no assessment."""
    assessed = [each for each in run.drafts if each.verdict or each.score is not None or each.findings]
    return assessed or (run.drafts if run.stop_reason else ())


def comparable_drafts(batch: Batch) -> list[Ref]:
    """Return the final drafts that are not their run's first, in a random order."""
    return _ordering(batch, "compare", "").current().refs


@lru_cache(maxsize=6)
def _ordering(batch: Batch, mode: str, order: str) -> Ordering:
    if mode == "compare":
        return Ordering(batch, lambda _: _to_compare)
    if mode == "edit":
        return Ordering(batch, lambda _: _to_edit)
    return Ordering(batch, partial(_label_listing, order))


def _to_compare(run: RunFacts) -> Iterator[tuple[Key, Ref]]:
    if run.stop_reason and (final := run.final) and final is not run.first:
        yield (hash_rank("compare", run.id),), Ref(run.id, final.number)


def _to_edit(run: RunFacts) -> Iterator[tuple[Key, Ref]]:
    if run.rounds:
        yield (), Ref(run.id, original_of(run))


def _label_listing(order: str, runs: list[RunFacts]) -> Listing:
    if order in ("", "split"):
        return lambda run: [
            ((), Ref(run.id, each.number)) for each in _labelled_rounds(run) if each.split or not order
        ]
    key = (
        _worst_first
        if order == "worst"
        else _most_uncertain_first([each for run in runs for each in run.rounds])
    )
    return lambda run: [(key(each), Ref(run.id, each.number)) for each in _labelled_rounds(run)]


def _worst_first(round_: RoundFacts) -> tuple[float, ...]:
    return _BADNESS[round_.verdict], round_.score is None, round_.score or 0, -round_.findings


def _most_uncertain_first(rounds: list[RoundFacts]) -> Callable[[RoundFacts], tuple[float, ...]]:
    """Return a sort key: unknowns first, then the scores nearest to where passes and fails meet."""
    sides = [
        [each.score for each in rounds if each.verdict == side and each.score is not None]
        for side in ("pass", "fail")
    ]
    edge = sum(map(median, sides)) / 2 if all(sides) else 0.5
    return lambda each: (
        each.verdict != "unknown",
        not each.split,
        1 if each.score is None else abs(each.score - edge),
    )
