"""Lets a trusted critic approve its own passes, where the batch's rubric asks for that."""

from datetime import UTC, datetime

from redraft.editing.open_findings import open_findings
from redraft.editing.recheck import recheck
from redraft.records import Decision, RunFacts, content_id
from redraft.records.decision import AUTOMATIC
from redraft.records.release import ReleaseStatus
from services.access.acting import require
from services.batch_settings import stored_settings
from services.editing.final_copy import build_editing_context
from services.workspace import Batch, Workspace, batch_named

_PASSED = ("verified_success", "no_material_defect")


def release_state(workspace: Workspace, name: str) -> ReleaseStatus | None:
    """Count the batch's released, ready and held runs.

    Return None unless the batch was run here, with `release = "automatic"`.
    """
    batch = batch_named(workspace, name)
    if not _is_automatic(batch):
        return None
    reasons = [reason for _, reason in _undecided_passes(workspace, batch)]
    released = sum(each.facts.reviewer == AUTOMATIC for each in batch.ledger.copies.copy().values())
    ready = reasons.count(None)
    return ReleaseStatus(released, ready, len(reasons) - ready, next(filter(None, reasons), None))


def release_passed_runs(workspace: Workspace, batch: Batch) -> None:
    """Approve every run that qualifies for automatic release. Doing it again changes nothing."""
    require("reviewer")
    for run, reason in _undecided_passes(workspace, batch) if _is_automatic(batch) else ():
        if reason is None:
            approve_automatically(
                batch, run, f"Released by the trusted critic {run.critic}. No person approved it."
            )


def approve_automatically(batch: Batch, run: RunFacts, note: str) -> None:
    """Approve the run's final draft, unless a blocking finding is open or a person has just stepped in."""
    if approval := _build_approval(batch, run, note):
        with batch.deciding() as store:
            if batch.runs[run.id] == run and is_untouched(batch, run):
                store(approval)


def _is_automatic(batch: Batch) -> bool:
    settings = stored_settings(batch)
    return settings is not None and settings.rubric.release == "automatic"


def _undecided_passes(workspace: Workspace, batch: Batch) -> list[tuple[RunFacts, str | None]]:
    """Return each passed run that nobody has decided, with what holds it back, if anything."""
    # Imported here, so that a job with nothing to release does not load numpy.
    from redraft.analysis.critic.labels import critic_of
    from services.analysis.trust import trust_by_critic

    known, waiting = trust_by_critic(workspace), []
    for run in list(batch.runs.values()):
        if (
            run.stop_reason in _PASSED
            and run.final
            and run.final.verdict == "pass"
            and is_untouched(batch, run)
            and (trust := known.get(critic_of(run)))
        ):
            reason = None
            if trust.status == "not_trusted":
                reason = "the critic is not trusted"
            elif trust.status != "trusted":
                reason = "the critic needs more blind labels to be trusted"
            elif trust.model_labelled:
                reason = "the critic's trust rests on model-labelled labels"
            waiting.append((run, reason))
    return waiting


def is_untouched(batch: Batch, run: RunFacts) -> bool:
    """Return whether nobody has faulted the final draft, or handled the run's copy.

    Once a person has done either, the run is left to people.
    """
    final = run.final
    if final is None:
        return False
    history = (
        entry.facts for each in run.rounds for entry in batch.ledger.history.get((run.id, each.number), ())
    )
    in_force = [entry.facts for entry in batch.ledger.in_force(run.id, final.number)]
    faulted = any(each.verdict == "fail" or each.action in ("missed", "real") for each in in_force)
    return not faulted and all(each.question not in ("copy", "edit") for each in history)


def _build_approval(batch: Batch, facts: RunFacts, note: str) -> Decision | None:
    """Return the automatic approval of the run's final draft, or None if a blocking finding is open."""
    run = batch.run(facts.id)
    if run is None or (final := run.final) is None:
        return None
    editing = build_editing_context(batch, run, run.rounds[0])
    # A person would need a waiver here, and a critic cannot give one.
    if any(each.blocking for each in open_findings(editing, final.draft, recheck(editing, final.draft))):
        return None
    return Decision(
        id=content_id("release", run.id, run.rounds[-1].number),
        run=run.id,
        round=run.rounds[-1].number,
        reviewer=AUTOMATIC,
        action="approve",
        question="copy",
        text=final.draft,
        version=final.number,
        note=note,
        rubric_version=facts.rubric_version,
        time=datetime.now(UTC).isoformat(timespec="seconds"),
    )
