"""Tracks an audit's state: which of its labels are missing, and whom it is waiting for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import get_args

from redraft.records import DecisionFacts
from redraft.records.labelling import Labelling, Sample
from services.access.acting import denial_reason
from services.labelling.plan import plan_of, sampled_drafts, whole_order
from services.labelling.seen import SeenByReviewer
from services.workspace import Batch, Workspace, chosen_batches
from storage.ledger import Draft


def random_labels(batch: Batch, draft: Draft) -> list[DecisionFacts]:
    return [each for each in batch.ledger.blind.get(draft, ()) if each.random]


def sample_so_far(batch: Batch, sample: Sample) -> list[Draft]:
    """Return the sample, in its random order, as far as labelling has got.

    What follows is missing by chance alone. A draft before that point which has no label is missing for a
    reason, such as having been seen, and the reason may be correlated with its quality.
    """
    audit, labels = plan_of(batch).audits.get(sample), batch.ledger.blind.copy()
    given: dict[int | None, set[Draft]] = defaultdict(set)
    for draft, label in ((draft, each) for draft, own in labels.items() for each in own if each.random):
        if (label.sample or "final") == sample:
            # A label made here in format 1 has no seed, and nor has one from another tool.
            given[audit.seed if audit and label.seed is None and not label.imported else label.seed].add(
                draft
            )
    prefixes = [
        _up_to_last(batch, whole_order(batch, sample, seed), drafts)
        for seed, drafts in given.items()
        if seed is not None and not (audit and seed == audit.seed)
    ]
    if audit:
        own = given[audit.seed]
        if not own and sample == "final":  # The first draft of a run that was never revised is final too.
            own = {
                draft for draft in labels if any(not each.imported for each in random_labels(batch, draft))
            }
        prefixes.append(_up_to_last(batch, sampled_drafts(batch, sample), own))
    return list(dict.fromkeys(chain(*prefixes)))


def _up_to_last(batch: Batch, order: Sequence[Draft], labelled: set[Draft]) -> Sequence[Draft]:
    """Return the order up to the last of these drafts, and on while the next has a random label too."""
    end = max((at + 1 for at, draft in enumerate(order) if draft in labelled), default=0)
    while end < len(order) and random_labels(batch, order[end]):
        end += 1
    return order[:end]


def runs_awaiting_label(sight: SeenByReviewer, sample: Sample, plan: Labelling) -> Iterator[str]:
    """Yield the runs of the sample that still need this person's blind label."""
    batch, reviewer = sight.batch, sight.reviewer
    if sample not in plan.audits or denial_reason("reviewer"):
        return
    answered = batch.ledger.decided.get((reviewer, "verdict"), {})
    order = sampled_drafts(batch, sample)
    # Where everyone may label, an audit waits for those who have begun it, and for a second opinion.
    begun = plan.reviewers is None and any(
        each.reviewer == reviewer for draft in order for each in batch.ledger.blind.get(draft, ())
    )
    for draft in order:
        wanted = begun or len(batch.ledger.blind.get(draft, ())) < (plan.reviewers or 2)
        if wanted and draft not in answered and sight.is_blind_to(draft[0], draft[1:]):
            yield draft[0]


def find_runs_to_hide(workspace: Workspace, reviewer: str, batch: str | None) -> set[tuple[str, str]]:
    """Return the batch and id of each run whose verdict would spoil this person's blind label."""
    found: set[tuple[str, str]] = set()
    for each in chosen_batches(workspace, batch):
        if (plan := plan_of(each)).audits:
            sight = SeenByReviewer(workspace, each, reviewer)
            found |= {
                (each.name, run)
                for sample in get_args(Sample)
                for run in runs_awaiting_label(sight, sample, plan)
            }
    return found
