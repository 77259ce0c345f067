"""Releases the drafts that may skip review, sends a share to blind review, and stops if those checks fail.

Every import of a file loads this, so what needs numpy or the checks is imported where it is used.
"""

from typing import TYPE_CHECKING

from redraft.errors import RedraftError
from redraft.records.decision import AUTOMATIC
from redraft.records.triage import ReleaseReport, TriageRelease
from services.access.acting import require
from services.labelling.plan import widen_sample
from services.workspace import Batch, Workspace, batch_named

if TYPE_CHECKING:
    from redraft.analysis.triage import ScoredLabel

SPOT_CHECKED = 0.1
"""The least share of released drafts that joins the blind audit."""
_LATEST = 30


def read_order(batch: Batch) -> TriageRelease | None:
    stored = batch.critics.read().get("release")
    return TriageRelease.model_validate(stored) if stored else None


def begin(
    workspace: Workspace, batch_name: str, name: str | None, max_error: float, by: str
) -> ReleaseReport:
    """Release the drafts that may skip, and from now on any later ones from this version of the critic."""
    from services.critics import triage
    from services.rubrics import versions

    require("admin", by)
    batch, found = batch_named(workspace, batch_name), triage.assess(workspace, batch_name, name, max_error)
    evidence = triage.gather_evidence(workspace, batch, found.critic)
    if found.barred or found.threshold is None or evidence is None:
        raise RedraftError(f"Nothing was released. {found.barred}")
    order = TriageRelease(
        critic=found.critic,
        version=evidence.critic.rubric_version,
        threshold=found.threshold,
        by_score=found.by_score,
        max_error=max_error,
        by=versions.validate_author(by),
        time=versions.timestamp(),
        evidence=tuple(each.run.id for each in evidence.labelled if each.labels),
    )
    known = describe_release(workspace, batch)
    same = ("critic", "version", "threshold", "max_error")
    is_same = known and all(getattr(known.order, each) == getattr(order, each) for each in same)
    if (
        known
        and known.order.stopped
        and known.failed
        and (known.order.critic, known.order.version) == (order.critic, order.version)
        and _find_breach(workspace, batch, known.order)
    ):
        raise RedraftError(
            f"Nothing was released. {known.sentence} Release by a "
            "new version of the critic, once it has labels."
        )
    if not (is_same and known and not known.order.stopped):  # A double click draws no second share.
        widen_sample(batch, "final", SPOT_CHECKED)
        with batch.critics.editing() as state:
            state["release"] = order.plain()
    release_skippers(workspace, batch)
    return describe_release(workspace, batch) or ReleaseReport(order, 0, 0, 0)


def stop(workspace: Workspace, batch_name: str, by: str) -> None:
    from services.rubrics import versions

    require("admin", by)
    _stop(batch_named(workspace, batch_name), f"{versions.validate_author(by)} stopped it.")


def _stop(batch: Batch, reason: str) -> None:
    with batch.critics.editing() as state:
        if "release" in state:
            state["release"].setdefault("stopped", reason)


def _list_checks(workspace: Workspace, batch: Batch, order: TriageRelease) -> list["ScoredLabel"]:
    """Return the blind random labels on drafts that reach the threshold, since it was set, oldest first."""
    from services.critics import triage

    evidence, used = (
        triage.gather_evidence(workspace, batch, order.critic, order.version or ""),
        set(order.evidence),
    )
    checked = [
        each
        for each in (evidence.labelled if evidence else ())
        if each.labels
        and each.run.id not in used
        and not each.model_labelled
        and triage.reaches(each.run, order.threshold, order.by_score)
    ]
    checked.sort(
        key=lambda each: min(
            entry.address
            for entry in batch.ledger.history[each.run.id, each.round.number]
            if entry.facts.blind
        )
    )
    return [triage.as_label(each, order.by_score) for each in checked]


def _find_breach(workspace: Workspace, batch: Batch, order: TriageRelease) -> str | None:
    from redraft.analysis.triage import find_breach
    from services.critics.triage import describe_error

    checks = _list_checks(workspace, batch, order)
    if (number := find_breach(checks, order.max_error)) is None:
        return None
    latest = checks[:number][-_LATEST:]
    return (
        f"{sum(each.failed for each in latest)} of the last "
        f"{len(latest)} spot checks failed, so the bound of "
        f"{describe_error(order.max_error)} no longer holds."
    )


def release_skippers(workspace: Workspace, batch: Batch) -> None:
    """Carry out the batch's standing order, if it has one. Doing it again changes nothing."""
    if (order := read_order(batch)) is None or order.stopped:
        return
    from services.critics import triage
    from services.editing.auto_release import approve_automatically

    batch.refresh()
    if breach := _find_breach(workspace, batch, order):
        _stop(batch, breach)
    elif evidence := triage.gather_evidence(workspace, batch, order.critic, order.version or ""):
        note = f"Skipped review by the score of {order.critic}, as {order.by} allowed. No person approved it."
        for run in triage.list_skippers(batch, evidence.runs, order.threshold, order.by_score):
            approve_automatically(batch, batch.runs[run.id], note)


def describe_release(workspace: Workspace, batch: Batch) -> ReleaseReport | None:
    """Return how the batch's release stands. A breach shows at once, though nothing has tried to release."""
    if (order := read_order(batch)) is None:
        return None
    order = order.model_copy(update={"stopped": order.stopped or _find_breach(workspace, batch, order)})
    checks = _list_checks(workspace, batch, order)
    released = sum(each.facts.reviewer == AUTOMATIC for each in batch.ledger.copies.copy().values())
    return ReleaseReport(order, released, len(checks), sum(each.failed for each in checks))


def list_breaches(workspace: Workspace) -> list[tuple[str, str]]:
    """Return each batch whose release was stopped by its spot checks, with the reason."""
    orders = ((batch, order) for batch in workspace.batches() if (order := read_order(batch)))
    return [
        (batch.name, breach) for batch, order in orders if (breach := _find_breach(workspace, batch, order))
    ]
