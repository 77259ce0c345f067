"""Who can still judge a draft blind."""

from collections import defaultdict
from collections.abc import Iterable

from services.workspace import Batch, Workspace, batch_named, chosen_batches


def note_seen(workspace: Workspace, reviewer: str, runs: Iterable[tuple[str, str]]) -> None:
    """For a page that is about to show the verdicts of these runs, each named by its batch and id."""
    by_batch: dict[str, list[str]] = defaultdict(list)
    for batch, run in runs:
        by_batch[batch].append(run)
    for batch, ids in by_batch.items():
        batch_named(workspace, batch).seen.add(reviewer, ids)


def note_all_seen(workspace: Workspace, reviewer: str, batch: str | None) -> None:
    for each in chosen_batches(workspace, batch):
        each.seen.add(reviewer, list(each.runs))


def blind_to(batch: Batch, reviewer: str, run: str, rounds: set[int]) -> bool:
    """Having met another draft of the run counts as seeing, since a revision gives away a fail."""
    if batch.seen.verdicts(reviewer, run) or batch.seen.drafts(reviewer, run) not in (set(), rounds):
        return False
    # Imported labels come with no record of what was sent.
    history = (batch.ledger.history.get((run, each.number), ()) for each in batch.runs[run].rounds)
    return all(each.facts.blind for entries in history for each in entries if each.facts.reviewer == reviewer)
