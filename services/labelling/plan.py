"""Manages a batch's labelling plan: how many people label each draft, and its audit samples."""

import hashlib
import secrets
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from pydantic import ValidationError

from redraft.errors import RedraftError
from redraft.records import RunFacts
from redraft.records.labelling import Audit, Labelling, Sample
from redraft.validation_messages import field_problems
from services.access.acting import require
from services.labelling.ordering import Key, Order, Ordering, Ref
from services.workspace import Batch, Workspace, batch_named

DEFAULT_SIZE = 100


def plan_of(batch: Batch) -> Labelling:
    return Labelling.model_validate(batch.labelling.read())


def set_quota(workspace: Workspace, name: str, reviewers: int | None, minutes: float) -> None:
    """Set how many people label each draft, and for how many minutes a draft is reserved."""
    require("admin")
    _update_plan(batch_named(workspace, name), lambda _: {"reviewers": reviewers, "minutes": minutes})


def draw_sample(workspace: Workspace, name: str, sample: Sample, size: int, seed: int | None = None) -> None:
    """Draw the sample, or enlarge it to `size`. It never shrinks, and its seed never changes."""
    require("admin")
    batch = batch_named(workspace, name)
    if size < 1:
        raise RedraftError("A sample needs at least one draft. Give a larger size.")

    def add_sample(plan: Labelling) -> dict[str, object]:
        earlier = plan.audits.get(sample)
        if earlier and seed not in (None, earlier.seed):
            raise RedraftError(
                f"This sample was drawn with seed {earlier.seed}, and a redraw could pick a flattering one. "
                "Leave the seed out to enlarge it."
            )
        audit = earlier or Audit(seed=secrets.randbelow(10**9) if seed is None else seed, cutoff=0)
        ranks = sorted(hash_rank(audit.seed, sample, run.id) for run in eligible_runs(batch))
        cutoff = max(audit.cutoff, ranks[size - 1] if size < len(ranks) else 1)
        return {"audits": plan.audits | {sample: Audit(seed=audit.seed, cutoff=cutoff)}}

    _update_plan(batch, add_sample)


def widen_sample(batch: Batch, sample: Sample, share: float) -> None:
    """Add to the sample that share of the drafts which it lacks, now and as the batch grows."""

    def widen(plan: Labelling) -> dict[str, object]:
        audit = plan.audits.get(sample) or Audit(seed=secrets.randbelow(10**9), cutoff=0)
        wider = Audit(seed=audit.seed, cutoff=min(1, audit.cutoff + share * (1 - audit.cutoff)))
        return {"audits": plan.audits | {sample: wider}}

    _update_plan(batch, widen)


def set_instructions(workspace: Workspace, name: str, text: str) -> None:
    require("admin")
    _update_plan(batch_named(workspace, name), lambda _: {"instructions": text.strip() or None})


def secret_of(batch: Batch) -> str:
    """Return the batch's secret for masking blind items, creating it on first use."""
    return plan_of(batch).secret or _update_plan(batch, lambda _: {}).secret or ""


def eligible_runs(batch: Batch) -> list[RunFacts]:
    """Return the runs that can be sampled: those that have stopped and have a final draft."""
    return [run for run in list(batch.runs.values()) if run.stop_reason and run.final]


def sampled_drafts(batch: Batch, sample: Sample) -> Sequence[Ref]:
    """Return the sample's drafts. Their order is random too, so that stopping early leaves a fair sample."""
    return sample_order(batch, sample).refs


def whole_order(batch: Batch, sample: Sample, seed: int) -> Sequence[Ref]:
    """Return all of the batch's drafts in the order in which this seed draws them."""
    return _sample_ordering(batch, sample, Audit(seed=seed, cutoff=1)).current().refs


def sample_order(batch: Batch, sample: Sample) -> Order:
    audit = plan_of(batch).audits.get(sample)
    return _sample_ordering(batch, sample, audit).current() if audit else Order({})


def place_in_sample(run: RunFacts, sample: Sample, audit: Audit) -> tuple[float, int] | None:
    """Return the run's rank in the sample and the round to judge, if it is in the sample."""
    if (
        run.stop_reason
        and (final := run.final)
        and (own := hash_rank(audit.seed, sample, run.id)) <= audit.cutoff
    ):
        return own, (final if sample == "final" else run.first).number
    return None


def is_in_sample(batch: Batch, sample: Sample, run: str, round_: int) -> bool:
    audit = plan_of(batch).audits.get(sample)
    found = place_in_sample(batch.runs[run], sample, audit) if audit else None
    return found is not None and found[1] == round_


def hash_rank(*parts: object) -> float:
    """Hash the parts to a number that is uniform from 0 to 1, and the same on every machine."""
    digest = hashlib.sha256(":".join(map(str, parts)).encode()).digest()
    return int.from_bytes(digest[:6]) / 2**48


@lru_cache(maxsize=64)
def _sample_ordering(batch: Batch, sample: Sample, audit: Audit) -> Ordering:
    def listing(run: RunFacts) -> Iterator[tuple[Key, Ref]]:
        if found := place_in_sample(run, sample, audit):
            yield (found[0],), Ref(run.id, found[1])

    return Ordering(batch, lambda _: listing)


def _update_plan(batch: Batch, changes: Callable[[Labelling], dict[str, object]]) -> Labelling:
    with batch.labelling.editing() as state:
        state.setdefault("secret", secrets.token_hex(16))
        try:
            plan = Labelling.model_validate(state | changes(Labelling.model_validate(state)))
        except ValidationError as error:
            raise RedraftError(f"{'; '.join(field_problems(error))}.") from None
        state.clear()
        state.update(plan.plain())
    return plan
