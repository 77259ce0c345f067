"""Which drafts a sitting works through, and in what order."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from statistics import median

from redraft.analysis.verdicts import disputed
from redraft.records import RoundFacts, RunFacts
from services.desk.sitting import Ref, Sitting
from services.labelling.plan import rank, sampled
from services.workspace import Batch
from storage.bulk import collector_paused

_BADNESS = {"fail": 0, "unknown": 1, None: 1, "pass": 2}


class Order:
    def __init__(self, refs: Iterable[Ref]) -> None:
        self.refs = list(refs)
        self.places = {ref: place for place, ref in enumerate(self.refs)}


def order_for(batch: Batch, sitting: Sitting) -> Order:
    if sitting.mode == "audit":
        return Order(Ref(*draft) for draft in sampled(batch, sitting.sample))
    if sitting.order == "disputed":
        return Order(
            Ref(*draft) for draft, standing in batch.ledger.verdicts.copy().items() if disputed(standing)
        )
    return _order(batch, sitting.mode, sitting.order, batch.run_version)


def original_of(run: RunFacts) -> int:
    """The round that an editor starts from: the text that was last sent back, or else the first draft."""
    return next((each.number for each in reversed(run.rounds) if each.by_editor), run.rounds[0].number)


def to_label(run: RunFacts) -> list[Ref]:
    """The assessed drafts. A run that came with no assessment at all is there to be labelled too."""
    assessed = [each for each in run.rounds if each.verdict or each.score is not None or each.findings]
    rounds = assessed or (run.rounds if run.stop_reason else ())
    return [Ref(run.id, each.number) for each in rounds]


@lru_cache(maxsize=4)
def comparable(batch: Batch, version: int) -> list[Ref]:
    """The final drafts that are not their run's first, in a random order."""
    finals = ((run, run.final) for run in list(batch.runs.values()) if run.stop_reason)
    refs = (Ref(run.id, final.number) for run, final in finals if final and final is not run.rounds[0])
    return sorted(refs, key=lambda ref: rank("compare", ref.run))


@lru_cache(maxsize=6)
@collector_paused()
def _order(batch: Batch, mode: str, order: str, version: int) -> Order:
    """`version` is here only as part of the cache's key."""
    runs = list(batch.runs.values())
    if mode == "compare":
        return Order(comparable(batch, version))
    if mode == "edit":
        return Order(Ref(run.id, original_of(run)) for run in runs if run.rounds)
    refs = [ref for run in runs for ref in to_label(run)]
    if not order:
        return Order(refs)
    rounds = {Ref(run.id, each.number): each for run in runs for each in run.rounds}
    if order == "split":
        return Order(ref for ref in refs if rounds[ref].split)
    key = _worst if order == "worst" else _doubt(list(rounds.values()))
    return Order(sorted(refs, key=lambda ref: key(rounds[ref])))


def _worst(round_: RoundFacts) -> tuple[float, ...]:
    return _BADNESS[round_.verdict], round_.score is None, round_.score or 0, -round_.findings


def _doubt(rounds: list[RoundFacts]) -> Callable[[RoundFacts], tuple[float, ...]]:
    """Unknowns first, then the scores nearest to where this batch's passes and fails meet."""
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
