"""Tracks what people have seen, and so who can still judge a draft blind."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from redraft.records import DecisionFacts
from services.labelling.names import names_of
from services.workspace import Batch, Workspace, batch_named, chosen_batches


def note_seen(workspace: Workspace, reviewer: str, runs: Iterable[tuple[str, str]]) -> None:
    """Record, for a page, that it shows the verdicts of these runs, each named by its batch and id."""
    by_batch: dict[str, list[str]] = defaultdict(list)
    for batch, run in runs:
        by_batch[batch].append(run)
    for batch, ids in by_batch.items():
        batch_named(workspace, batch).seen.add(reviewer, ids)


def note_all_seen(workspace: Workspace, reviewer: str, batch: str | None) -> None:
    for each in chosen_batches(workspace, batch):
        each.seen.add(reviewer, list(each.runs))


def decisions_on(batch: Batch, run: str) -> Iterator[DecisionFacts]:
    """Yield every decision on the run, in force or not."""
    for round_ in batch.runs[run].rounds:
        yield from (each.facts for each in batch.ledger.history.get((run, round_.number), ()))


class SeenByReviewer:
    """A record of what one person has seen of a batch, under any name that they have gone by."""

    def __init__(self, workspace: Workspace, batch: Batch, reviewer: str) -> None:
        self.batch = batch
        self.reviewer = reviewer
        self._names = names_of(workspace, reviewer)
        batch.seen.refresh()

    def is_blind_to(self, run: str, rounds: Iterable[int]) -> bool:
        """Return whether they may judge these drafts blind.

        Having met another draft of the run counts as seeing, since a revision gives away a fail.
        """
        seen, latest = self.batch.seen, self.batch.ledger.latest
        if any(seen.has_seen_verdicts(name, run) for name in self._names):
            return False
        met = {latest(run, each) for name in self._names for each in seen.drafts(name, run)}
        if met and met != {latest(run, each) for each in rounds}:
            return False
        # Imported labels come with no record of what was shown, and one person gives one label.
        own = (each for each in decisions_on(self.batch, run) if each.reviewer in self._names)
        return all(each.blind and each.reviewer == self.reviewer for each in own)
