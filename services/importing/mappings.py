"""Manages saved mappings, and previews how a file would be read."""

import re
from functools import partial
from typing import BinaryIO

from redraft.errors import RedraftError
from redraft.exchange.importing.mapping import Mapping
from redraft.exchange.importing.preview import Preview, SavedMappings
from redraft.exchange.importing.reader import Options, Reader, RunConverter
from redraft.exchange.run_format import RunEntry
from redraft.records import Run
from services.access.acting import denial_reason, require
from services.workspace import Workspace
from storage.files import StateFile

PREVIEW_ROWS = 1000


def _mappings_file(workspace: Workspace) -> StateFile:
    return StateFile(workspace.folder / "mappings.json", "empty")


def load_saved(workspace: Workspace) -> dict[str, Mapping]:
    return {
        name: Mapping.model_validate(each) for name, each in sorted(_mappings_file(workspace).read().items())
    }


def mapping_named(workspace: Workspace, name: str) -> Mapping:
    known = load_saved(workspace)
    if name not in known:
        others = (
            f"Saved: {', '.join(known)}." if known else "Save one with --save-mapping, or on the Data page."
        )
        raise RedraftError(f'There is no saved mapping "{name}". {others}')
    return known[name]


def validate_mapping_name(name: str) -> str:
    if not 0 < len(name.strip()) <= 100 or not name.isprintable():
        raise RedraftError("A mapping needs a name of 1 to 100 printable characters. Choose another.")
    return name.strip()


def save(workspace: Workspace, name: str, mapping: Mapping) -> None:
    require("admin")
    name = validate_mapping_name(name)
    workspace.create()
    with _mappings_file(workspace).editing() as state:
        state[name] = mapping.plain()


def forget(workspace: Workspace, name: str) -> None:
    require("admin")
    with _mappings_file(workspace).editing() as state:
        state.pop(name, None)


def load_mapping_controls(workspace: Workspace) -> SavedMappings:
    """Return the saved mappings, with the means to save and forget one."""
    return SavedMappings(
        load_saved(workspace),
        partial(save, workspace),
        partial(forget, workspace),
        not denial_reason("admin"),
    )


def preview(
    file: BinaryIO, name: str, options: Options, check: RunConverter[object] = lambda _: None
) -> Preview:
    """Preview the top of the file, storing nothing."""

    def checked_run(entry: RunEntry) -> Run:
        check(entry)
        return entry.run

    reader = Reader(file, name, options)
    try:
        runs, problems = list(reader.scan(checked_run, PREVIEW_ROWS)), reader.problems
    except RedraftError as error:
        runs, problems = [], [str(error)]
    reading, formats = reader.reading, reader.assembler.formats
    series = [re.sub(r"\d+(?=\D*$)", "*", column) for column in reading.columns if re.search(r"\d", column)]
    return Preview(
        first=runs[0] if runs else None,
        runs=len(runs),
        rounds=sum(len(run.rounds) for run in runs),
        rows=reader.rows if reader.rows == PREVIEW_ROWS else None,
        columns=[*reading.columns, *dict.fromkeys(each for each in series if series.count(each) > 1)],
        used={field: list(columns) for field, columns in reading.used.items()}
        | {"criterion": reading.scores.criteria},
        sheets=reader.file.sheets if reader.file else [],
        lists=reading.lists,
        fields=formats[0].fields if formats else None,
        companion=formats[0].companion if formats else None,
        has_transcripts=reading.transcripts.is_open or any(run.task.context for run in runs),
        unscaled=reading.scores.unscaled,
        questions=reading.meanings.questions,
        notes=reader.notes,
        problems=problems,
    )
