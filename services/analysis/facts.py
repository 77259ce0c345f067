"""The small facts that analysis works from."""

from functools import lru_cache
from itertools import chain
from typing import get_args

from redraft.analysis.cache import Snapshot
from redraft.records import DecisionFacts, DraftKey, Facts
from redraft.records.labelling import Sample
from services.labelling.audits import random_labels, reached
from services.workspace import Batch, Workspace, chosen_batches
from storage.experiments import arm_batches


def facts(workspace: Workspace, batch: str | None, *, arms: bool = False) -> Facts:
    """A snapshot of one batch, or of all. All leaves out those that are `set_aside`, unless `arms`."""
    aside = set() if arms else set_aside(workspace, batch)
    batches = tuple(each for each in chosen_batches(workspace, batch) if each.name not in aside)
    runs = _runs(batches, tuple(each.run_version for each in batches))
    decisions: dict[DraftKey, tuple[DecisionFacts, ...]] = {}
    blind: dict[DraftKey, tuple[DecisionFacts, ...]] = {}
    unlabelled: dict[DraftKey, list[Sample]] = {}
    for each in batches:
        for (run, round_), standing in each.ledger.verdicts.copy().items():
            if standing:
                decisions[each.name, run, round_] = standing
        if each.ledger.blind:
            stretches = {sample: reached(each, sample) for sample in get_args(Sample)}
            blind |= _blind(each, stretches["final"])
            for sample, drafts in stretches.items():
                for draft in (draft for draft in drafts if not random_labels(each, draft)):
                    unlabelled.setdefault((each.name, *draft), []).append(sample)
    return Facts(runs, decisions, blind, unlabelled)


@lru_cache(maxsize=4)
def _runs(batches: tuple[Batch, ...], versions: object) -> Snapshot:
    """`versions` is here only as part of the cache's key."""
    return Snapshot(chain.from_iterable(each.view.runs.copy().values() for each in batches))


def set_aside(workspace: Workspace, batch: str | None) -> set[str]:
    """Experiments' arms repeat the same tasks, and would drown other batches that are pooled with them."""
    if batch is not None or not (arms := arm_batches(workspace)):
        return set()
    names = set(workspace.batch_names())
    return names & arms if names - arms else set()


def listed_batches(workspace: Workspace, linked: str | None) -> list[str]:
    """What a picker offers. An arm is reached from its experiment, and listed only while it is open."""
    aside = set_aside(workspace, None) - {linked}
    return [name for name in workspace.batch_names() if name not in aside]


def _blind(batch: Batch, finals: list[tuple[str, int]]) -> dict[DraftKey, tuple[DecisionFacts, ...]]:
    """Return the blind labels. One on a first draft that is among the `finals` serves that sample too."""
    labels = {draft: standing for draft, standing in batch.ledger.blind.copy().items() if standing}
    for draft in finals:
        if draft in labels:
            labels[draft] = tuple(
                each._replace(sample="final") if each.random else each for each in labels[draft]
            )
    return {(batch.name, *draft): standing for draft, standing in labels.items()}
