"""The small facts that analysis works from."""

from redraft.records import DecisionFacts, DraftKey, Facts, RunFacts
from services.labelling.plan import sampled
from services.workspace import Batch, Workspace, chosen_batches


def facts(workspace: Workspace, batch: str | None) -> Facts:
    """A snapshot of one batch, or of all."""
    runs: list[RunFacts] = []
    decisions: dict[DraftKey, tuple[DecisionFacts, ...]] = {}
    blind: dict[DraftKey, tuple[DecisionFacts, ...]] = {}
    for each in chosen_batches(workspace, batch):
        runs += each.runs.copy().values()
        for (run, round_), standing in each.ledger.verdicts.copy().items():
            if standing:
                decisions[each.name, run, round_] = standing
        blind |= _blind(each)
    return Facts(runs, decisions, blind)


def _blind(batch: Batch) -> dict[DraftKey, tuple[DecisionFacts, ...]]:
    """A first draft may later be drawn as a final one too, and its label then serves that sample."""
    labels = {draft: standing for draft, standing in batch.ledger.blind.copy().items() if standing}
    for draft in sampled(batch, "final") if labels else ():
        if draft in labels:
            labels[draft] = tuple(
                each._replace(sample="final") if each.random else each for each in labels[draft]
            )
    return {(batch.name, *draft): standing for draft, standing in labels.items()}
