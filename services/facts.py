"""The small facts that analysis works from."""

from redraft.records import DecisionFacts, DraftKey, Facts, RunFacts
from services.workspace import Workspace, chosen_batches


def facts(workspace: Workspace, batch: str | None) -> Facts:
    """A snapshot of one batch, or of all."""
    runs: list[RunFacts] = []
    decisions: dict[DraftKey, tuple[DecisionFacts, ...]] = {}
    for each in chosen_batches(workspace, batch):
        runs += each.runs.copy().values()
        for (run, round_), standing in each.ledger.verdicts.copy().items():
            if standing:
                decisions[each.name, run, round_] = standing
    return Facts(runs, decisions)
