"""Receives spans from running programs, and stores each trace as a run once it has gone quiet."""

import logging
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from itertools import count, islice

from redraft.errors import RedraftError
from redraft.exchange.importing.other_tools.opentelemetry import flatten_spans, is_root, read_attributes
from redraft.exchange.importing.reader import Reader
from redraft.exchange.importing.reimport import extend_stored_run
from redraft.exchange.rows import Data, RowError
from redraft.exchange.run_format import RunEntry
from redraft.records import Run, content_id
from services.critics.release import release_skippers
from services.importing import imports
from services.labelling.seen import decisions_on
from services.workspace import Batch, Workspace
from storage.live import QuietTrace

QUIET_WITH_ROOT = 1.0
QUIET_WITHOUT_ROOT = 30.0
"""How many seconds a trace waits for more spans. Its root ends last, but may be another service's."""
LATE_SECONDS = 3600
_AT_ONCE = 200
_log = logging.getLogger(__name__)


def receive(workspace: Workspace, request: Data, batch: str | None, sample: float) -> None:
    """Keep the spans of an OTLP request. With no `batch`, each goes to the one named after its service."""
    traces: dict[tuple[str, str], list[Data]] = defaultdict(list)
    for trace, span in flatten_spans(request):
        # By the trace's id, so that a trace is kept whole or not at all, however its spans arrive.
        if trace and int(content_id(trace), 16) < sample * 16**16:
            service = str(read_attributes(span["resource"]).get("service.name") or "unknown_service")
            name = batch or ("traces" if service.startswith("unknown_service") else service)
            traces[imports.batch_name(name, "traces"), trace].append(span)
    if traces:
        workspace.create()
        workspace.live.create()
        workspace.live.spans.add((*key, spans, any(map(is_root, spans))) for key, spans in traces.items())


def store_quiet_traces(workspace: Workspace) -> None:
    by_batch: dict[str, list[QuietTrace]] = defaultdict(list)
    for trace in islice(workspace.live.spans.quiet(QUIET_WITH_ROOT, QUIET_WITHOUT_ROOT), _AT_ONCE):
        by_batch[trace.batch].append(trace)
    for name, traces in by_batch.items():
        if entries := [entry for trace in traces for entry in _read_trace(trace)]:
            batch = workspace.ensure_batch(name)
            placed = [each._replace(run=_place(batch, each.run)) for each in entries]
            imports.store(batch, placed, partial(_merge, batch))
            release_skippers(workspace, batch)
        for trace in traces:
            workspace.live.spans.mark_stored(trace)


def _read_trace(trace: QuietTrace) -> Iterable[RunEntry]:
    rows: list[object] = [
        {"resourceSpans": [{"resource": span.pop("resource"), "scopeSpans": [{"spans": [span]}]}]}
        for span in trace.spans
    ]
    reader = Reader(rows, "a trace")
    try:
        entries, problems = list(reader.scan(lambda entry: entry)), reader.problems
    except RedraftError as error:
        entries, problems = [], [str(error)]
    for problem in problems[:1]:  # Its sender has long had its reply.
        _log.warning('A trace for "%s" was not stored: %s', trace.batch, problem)
    return entries


def _place(batch: Batch, run: Run) -> Run:
    """Return the run under an id at which it can be stored.

    Late spans may change a reply that someone is reading, or the evidence that someone has judged it by.
    Then the fuller trace is a run of its own.
    """
    names = (run.id if number == 1 else f"{run.id}#{number}" for number in count(1))
    for name in names:
        placed = run if name == run.id else run.model_copy(update={"id": name, "group": run.id})
        try:
            if stored := batch.run(name):
                _merge(batch, stored, placed)
        except RowError:
            continue
        break
    return placed


def _merge(batch: Batch, stored: Run, incoming: Run) -> Run:
    is_judged = any(True for _ in decisions_on(batch, stored.id))
    return extend_stored_run(
        stored if is_judged else stored.model_copy(update={"task": incoming.task}), incoming
    )
