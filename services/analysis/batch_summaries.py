"""Summarises each batch for the Data page's list."""

from redraft.analysis.run_filters import BatchSummary
from services.workspace import Batch, Workspace


def batch_summaries(workspace: Workspace) -> list[BatchSummary]:
    """Return a summary of each batch, newest first."""
    return [_summarise(batch) for batch in reversed(workspace.batches())]


def _summarise(batch: Batch) -> BatchSummary:
    runs = list(batch.runs.values())
    return BatchSummary(
        name=batch.name,
        runs=len(runs),
        drafts=sum(len(run.rounds) for run in runs),
        reviewed=sum(map(bool, list(batch.ledger.verdicts.values()))),
        unfinished=sum(run.stop_reason is None for run in runs),
        scripted=any(run.scripted for run in runs),
    )
