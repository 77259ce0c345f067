"""Describes what is lost when a file is damaged, in a user's words."""

from pathlib import Path

from redraft.records.wording import format_count
from services.workspace import Workspace

_MAX_LISTED = 3
_COSTS = {
    "texts": "Runs with text in it are left out, with their decisions.",
    "sources": "Runs with a source in it are left out, with their decisions.",
    "runs": "Runs or rounds recorded in it are left out, with their decisions.",
    "decisions": "Its decisions are left out, so those drafts come up for review again.",
    "copies": "Approvals, send-backs and typed texts with text in it are left out.",
    "seen": "It said who had seen which verdict, so a new blind label may not be blind.",
    "rubrics": "Rubric versions or releases are left out, so an earlier version may be in use.",
    "batches": "The whole batch is left out.",
    "catalogue": "Batches are found by their folders instead.",
    "replies": "Its model calls will be made again.",
    "workspace.json": "The workspace is read as this version's format.",
    "settings.json": "No model is called until it is mended.",
    "team.json": "Nobody can sign in. Stop the server, move it away, and invite everyone again.",
    "tokens.json": "No API token works. After a salvage, make them again.",
    "names.json": "People who changed their name may be offered drafts blind that they have seen.",
    "mappings.json": "The saved import mappings are missing.",
    "imported.json": "A file that is imported again with another mapping may be stored twice.",
    "tags.json": "Tags show under the names that they were given, with no guidance.",
    "critics.json": "The prompts of added critics are missing, and triage releases nothing.",
    "job.json": "Its job cannot be resumed.",
    "labelling.json": "The batch's audit samples and quota are missing.",
    "reservations.json": "Drafts will be shared out afresh.",
    "experiment.json": "The experiment is left out. Its arms are still there, as batches.",
    "batch.json": "Nothing is missing: it repeats the batch's name.",
}


def describe_loss(path: Path) -> str:
    of_a_table = path.stem.isdigit() or path.parent.name in ("replies", "batches")
    return _COSTS.get(path.parent.name if of_a_table else path.name, "What it held is left out.")


def describe_known_damage(workspace: Workspace) -> str | None:
    """Return a notice of the damage that this process has met so far, or None."""
    return describe_damage(workspace, workspace.damaged_files())


def describe_damage(workspace: Workspace, paths: list[Path]) -> str | None:
    """Return a notice that names these damaged files and what each one costs, or None if there are none."""
    if not paths:
        return None
    batches = {each.folder: each.name for each in workspace.catalogued()}

    def describe_path(path: Path) -> str:
        if path in batches:
            return f'The folder of "{batches[path]}"'
        if folder := next((each for each in path.parents if each in batches), None):
            return f'{path.relative_to(folder).as_posix()} of "{batches[folder]}"'
        return path.relative_to(workspace.folder).as_posix()

    lines = [
        f"{describe_path(path)} is {'damaged' if path.exists() else 'missing'}. {describe_loss(path)}"
        for path in paths[:_MAX_LISTED]
    ]
    if more := len(paths[_MAX_LISTED:]):
        lines.append(f"Also damaged: {format_count(more, 'other file')}.")
    return " ".join([*lines, "Figures and exports may be partial. The command redraft doctor says more."])
