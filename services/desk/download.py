"""Writes the text on an editor's screen as a file."""

from base64 import b64encode

from pydantic import Field

from redraft.exchange.exporting.final_copy import FileKind
from redraft.exchange.exporting.final_zip import safe_stem
from redraft.records import Offset, Record
from redraft.records.base import MAX_DRAFT
from services.access.acting import require
from services.desk.lookup import reveal_run, stored_round
from services.desk.session import ReviewSession
from services.editing.final_copy import build_editing_context, build_final_copy
from services.workspace import Workspace, batch_named


class DownloadRequest(Record):
    session: ReviewSession
    run: str
    original: Offset
    text: str = Field(max_length=MAX_DRAFT)
    kind: FileKind
    mended: tuple[str, ...] = Field(default=(), max_length=1_000)


class Download(Record):
    name: str
    base64: str
    notes: tuple[str, ...]


def write_file(workspace: Workspace, request: DownloadRequest) -> Download:
    require("viewer", request.session.reviewer)
    batch = batch_named(workspace, request.session.batch)
    run = reveal_run(batch, request.session, request.run)
    editing = build_editing_context(batch, run, stored_round(run, request.original), request.mended)
    copy = build_final_copy(batch, editing, request.text, request.session.reviewer)
    ending, data, notes = copy.write(request.kind)
    return Download(name=safe_stem(copy.name) + ending, base64=b64encode(data).decode(), notes=tuple(notes))
