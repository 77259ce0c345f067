"""How an audit stands: which of its labels are missing, and whom it is waiting for."""

from collections.abc import Iterator
from typing import get_args

from redraft.records import DecisionFacts
from redraft.records.labelling import Labelling, Sample
from services.access.acting import refusal
from services.labelling.plan import plan_of, sampled
from services.labelling.seen import Sight
from services.workspace import Batch, Workspace, chosen_batches
from storage.ledger import Draft


def random_labels(batch: Batch, draft: Draft) -> list[DecisionFacts]:
    return [each for each in batch.ledger.blind.get(draft, ()) if each.random]


def reached(batch: Batch, sample: Sample) -> list[Draft]:
    """Return the sample, in its random order, as far as labelling has got.

    What follows is missing by chance alone. A draft before that point which has no label is missing for a
    reason, such as having been seen, and the reason may go with its quality.
    """
    order = sampled(batch, sample)
    # An imported label was drawn in an order that is not known here.
    given = [
        (at, each.sample)
        for at, draft in enumerate(order)
        for each in random_labels(batch, draft)
        if not each.imported
    ]
    # One given for the other sample may lie anywhere in this one's order.
    places = [at for at, given_for in given if given_for == sample] or [at for at, _ in given]
    end = max(places, default=-1) + 1
    while end < len(order) and random_labels(batch, order[end]):
        end += 1
    return list(order[:end])


def awaited(sight: Sight, sample: Sample, plan: Labelling) -> Iterator[str]:
    """Yield the runs of the sample that still need this person's blind label."""
    batch, reviewer = sight.batch, sight.reviewer
    if sample not in plan.audits or refusal("reviewer"):
        return
    answered = batch.ledger.decided.get((reviewer, "verdict"), {})
    order = sampled(batch, sample)
    # Where everyone may label, an audit waits for those who have begun it, and for a second opinion.
    begun = plan.reviewers is None and any(
        each.reviewer == reviewer for draft in order for each in batch.ledger.blind.get(draft, ())
    )
    for draft in order:
        wanted = begun or len(batch.ledger.blind.get(draft, ())) < (plan.reviewers or 2)
        if wanted and draft not in answered and sight.is_blind_to(draft[0], draft[1:]):
            yield draft[0]


def awaited_runs(workspace: Workspace, reviewer: str, batch: str | None) -> set[tuple[str, str]]:
    """Return the batch and id of each run whose verdict would spoil this person's blind label."""
    found: set[tuple[str, str]] = set()
    for each in chosen_batches(workspace, batch):
        if (plan := plan_of(each)).audits:
            sight = Sight(workspace, each, reviewer)
            found |= {(each.name, run) for sample in get_args(Sample) for run in awaited(sight, sample, plan)}
    return found
