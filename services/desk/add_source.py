"""Gives a run the source that it was missing, and carries it on."""

import io

from pydantic import Field

from redraft.errors import RedraftError
from redraft.exchange.documents.read import read_document
from redraft.records import Offset, Record, Run, Source
from redraft.records.base import MAX_SOURCES
from services import jobs
from services.access.acting import require
from services.desk.session import ReviewSession
from services.workspace import Workspace


class SourceRequest(Record):
    session: ReviewSession
    run: str
    text: str
    name: str | None = Field(default=None, max_length=200)
    places: tuple[tuple[Offset, str], ...] = ()


class SourceAdded(Record):
    sources: int


class SourceText(Record):
    text: str
    note: str | None
    places: tuple[tuple[Offset, str], ...]


def read_source(data: bytes, name: str, encoding: str | None = None) -> SourceText:
    """Return an uploaded document's text. Nothing is stored, since the person reads it over first."""
    require("reviewer")
    document = read_document(io.BytesIO(data), name, "source", encoding)
    return SourceText(text=document.text, note=document.note, places=document.places)


def add_source(workspace: Workspace, request: SourceRequest) -> SourceAdded:
    require("reviewer", request.session.reviewer)
    if not request.text.strip():
        raise RedraftError("The source is empty. Paste its text, or choose a file.")
    sources: list[Source] = []

    def with_source(run: Run) -> Run:
        sources.extend(run.task.sources)
        # A request that is sent twice adds the source once.
        if all(source.text != request.text for source in sources):
            sources.append(
                Source(text=request.text, id=(request.name or "").strip() or None, places=request.places)
            )
        if sum(len(source.text) for source in sources) > MAX_SOURCES:
            raise RedraftError(f"A run may have {MAX_SOURCES:,} characters of sources. Add a shorter part.")
        return run.model_copy(update={"task": run.task.model_copy(update={"sources": tuple(sources)})})

    jobs.resume_run(workspace, request.session.batch, request.run, with_source)
    return SourceAdded(sources=len(sources))
