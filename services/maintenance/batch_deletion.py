"""Deletes a batch, with everything else in the workspace that was made from its text."""

import uuid
from contextlib import ExitStack

from redraft.errors import RedraftError
from redraft.records.deletion import Deletion
from redraft.records.wording import format_count
from services.access.acting import require
from services.maintenance.deletion_scope import (
    DeletionScope,
    check_no_rubric_job,
    describe_candidates,
    find_deletion_scope,
    lock_jobs,
    stop_jobs,
)
from services.rubrics import versions
from services.workspace import Workspace
from storage.catalogue import Tombstone

"""How many characters of a draft a worked example holds."""


def preview(workspace: Workspace, name: str) -> Deletion:
    require("admin")
    return _describe(workspace, name, find_deletion_scope(workspace, name))


def delete(workspace: Workspace, name: str, by: str, *, stop: bool = False) -> Deletion:
    """Delete the batch, and return what was removed and what stays.

    With `stop`, a running job is cancelled and waited for. Otherwise it is a reason to refuse.
    """
    require("admin", by)
    by, scope = versions.validate_author(by), find_deletion_scope(workspace, name)
    if stop and scope.running:
        stop_jobs(scope)
        scope = find_deletion_scope(workspace, name)
    check_no_rubric_job(workspace)
    deletion = _describe(workspace, name, scope)
    tombstone = Tombstone(
        id=uuid.uuid4().hex,
        batches={batch.folder.name: batch.name for batch in scope.batches},
        experiments=tuple(folder.folder.name for folder, _ in scope.experiments),
        versions=tuple(each.id for each in scope.candidates),
        by=by,
        time=versions.timestamp(),
    )
    with ExitStack() as held:
        lock_jobs(held, scope, name)
        workspace.record_deletion(tombstone)
    try:
        workspace.finish_deleting()
    except RedraftError as error:
        raise RedraftError(
            f'"{name}" is deleted, but files remain. {error} `redraft doctor --salvage` removes them.'
        ) from error
    return deletion


def _describe(workspace: Workspace, name: str, scope: DeletionScope) -> Deletion:
    removed = [
        *(
            f'The batch "{each.name}": {format_count(len(each.runs), "run")} and '
            f"{format_count(len(each.ledger.ids), 'decision')}, "
            "with every source, draft and saved model reply."
            for each in scope.batches
        ),
        *(f'The experiment "{each.name}", whose arms share their text.' for _, each in scope.experiments),
        *describe_candidates(workspace, scope.candidates),
    ]
    always = ["Its name, who deleted it and when.", "Backups and exports that were made earlier."]
    return Deletion(name, tuple(removed), (*scope.stays, *always), scope.running)
