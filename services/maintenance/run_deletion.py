"""Deletes one run, with everything else in the workspace that was made from its text."""

import uuid
from contextlib import ExitStack
from typing import NamedTuple

from redraft.errors import RedraftError
from redraft.loop.strategies.step_runs import steps_batch
from redraft.records import Run, content_id
from redraft.records.deletion import Deletion
from redraft.records.wording import format_count
from services.access.acting import require
from services.desk.lookup import stored_run
from services.labelling.seen import decisions_on
from services.maintenance.deletion_scope import (
    DeletionScope,
    check_no_rubric_job,
    describe_candidates,
    find_deletion_scope,
    find_derived_rubrics,
    lock_jobs,
    stop_jobs,
)
from services.rubrics import versions
from services.workspace import Batch, Workspace, batch_named
from storage.catalogue import Tombstone
from storage.files import list_damaged_copies
from storage.replies import ReplyFile


class _Targets(NamedTuple):
    runs: list[tuple[Batch, Run]]
    """The run, its steps, and the same task in an experiment's other arms."""
    scope: DeletionScope


def preview(workspace: Workspace, name: str, run_id: str) -> Deletion:
    require("admin")
    return _describe(workspace, name, _find_targets(workspace, name, run_id))


def delete(workspace: Workspace, name: str, run_id: str, by: str, *, stop: bool = False) -> Deletion:
    """Delete the run. With `stop`, a running job is cancelled first; otherwise it is a reason to refuse."""
    require("admin", by)
    by, targets = versions.validate_author(by), _find_targets(workspace, name, run_id)
    if stop and targets.scope.running:
        stop_jobs(targets.scope)
        targets = _find_targets(workspace, name, run_id)
    check_no_rubric_job(workspace)
    deletion, now = _describe(workspace, name, targets), versions.timestamp()
    with ExitStack() as held:
        lock_jobs(held, targets.scope, name)
        # The run that was named goes last, so that the same command finishes a deletion that was cut off.
        if candidates := tuple(each.id for each in targets.scope.candidates):
            workspace.record_deletion(
                Tombstone(id=uuid.uuid4().hex, batches={}, versions=candidates, by=by, time=now)
            )
            workspace.finish_deleting()
        for batch, run in reversed(targets.runs):
            _remove_replies(batch, run)
            workspace.live.spans.forget(batch.name, run.id.partition("#")[0] or run.id)
            batch.delete_run(run.id, by, now)
        for folder, experiment in targets.scope.experiments:
            with folder.state.editing() as state:
                state["record"]["tasks"] = max(len(batch_named(workspace, experiment.arms[0].batch).runs), 1)
    return deletion


def _find_targets(workspace: Workspace, name: str, run_id: str) -> _Targets:
    chosen = batch_named(workspace, name)
    runs, scope = [(chosen, stored_run(chosen, run_id))], find_deletion_scope(workspace, name)
    if scope.experiments and len(chosen.runs) == 1:
        raise RedraftError(f'That is the last run of an experiment. Delete the batch "{name}" instead.')
    runs += [(each, run) for each in scope.batches if each is not chosen and (run := each.run(run_id))]
    steps = {steps_batch(batch.name) for batch, _ in runs}
    for batch in (each for each in scope.batches if each.name in steps):
        found = filter(None, map(batch.run, list(batch.runs)))
        runs += [(batch, step) for step in found if step.step_of and step.step_of.run == run_id]
    drafts = [each.draft for _, run in runs for each in run.rounds]
    candidates, stays = find_derived_rubrics(workspace, drafts, [], scope.in_use)
    if step_of := runs[0][1].step_of:
        stays.append(f'The step itself, in the run "{step_of.run}" of "{step_of.batch}".')
    tables = (table for batch in dict(runs) for table in batch.tables)
    damaged = (
        path for table in tables for path in (*table.damaged_files(), *list_damaged_copies(table.folder))
    )
    stays += [f"Whatever is in {path}, a damaged file." for path in damaged if path.exists()]
    return _Targets(runs, scope._replace(candidates=candidates, stays=stays))


def _remove_replies(batch: Batch, run: Run) -> None:
    ReplyFile(batch.folder, run.id).remove()
    ReplyFile(batch.folder / "replays", "prompts").remove()
    for round_ in run.rounds:
        ReplyFile(batch.folder / "replays", content_id(run.id, round_.number)).remove()


def _describe(workspace: Workspace, name: str, doomed: _Targets) -> Deletion:
    removed = [
        f'The run "{run.id}" of "{batch.name}": {format_count(len(run.rounds), "draft")} and '
        f"{format_count(sum(1 for _ in decisions_on(batch, run.id)), 'decision')}, "
        "with its saved model replies "
        "and each source that no other run has."
        for batch, run in doomed.runs
    ]
    always = ["Its id, who deleted it and when.", "Backups and exports that were made earlier."]
    removed += describe_candidates(workspace, doomed.scope.candidates)
    return Deletion(name, tuple(removed), (*doomed.scope.stays, *always), doomed.scope.running)
