"""Lists every decision in one order, so that a program can follow them all with one cursor."""

import heapq
import threading
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from redraft.errors import RedraftError
from redraft.records import content_id
from services.integrations.http_api import describe_run
from services.workspace import Batch, Workspace
from storage.ledger import Entry

MAX_EVENTS = 200


class Page(NamedTuple):
    events: list[dict[str, Any]]
    cursor: str
    """Where the next request should start."""
    waiting: int
    """How many decisions come after these."""


class _Index:
    """Each decision by its key in the log. It is brought up to date only for batches that have changed."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.versions: dict[Batch, tuple[int, int]] = {}
        self.entries: dict[Batch, dict[str, Entry]] = {}


@cache
def _index_of(workspace: Workspace) -> _Index:
    return _Index()


def _follow(workspace: Workspace) -> _Index:
    """Log the decisions that have been stored since the last look, by any process."""
    index, log = _index_of(workspace), workspace.live.events
    if not workspace.live.folder.is_dir():
        workspace.create()
        workspace.live.create()
    with index.lock, log.lock.held():
        name, batches = log.name, workspace.batches()
        log.refresh()
        versions = {each: (id(each.ledger), each.ledger.version) for each in batches}
        changed = [each for each in batches if versions[each] != index.versions.get(each) or name != log.name]
        index.entries = {each: index.entries.get(each, {}) for each in batches}
        for batch in changed:
            keys = {entry.facts.id: key for key, entry in index.entries[batch].items()}
            stored = (entry for history in batch.ledger.history.copy().values() for entry in history)
            index.entries[batch] = {
                keys.get(each.facts.id) or content_id(batch.folder.name, each.facts.id): each
                for each in stored
            }
        new = {each: _unlogged(index.entries[each], log.known) for each in changed}
        if streams := [_with_times(batch, found, len(new) > 1) for batch, found in new.items() if found]:
            log.append([key for _, key in heapq.merge(*streams, key=lambda each: each[0])])
        index.versions = versions
    return index


def _unlogged(entries: dict[str, Entry], known: set[str]) -> list[tuple[str, Entry]]:
    return sorted(((key, entries[key]) for key in entries.keys() - known), key=lambda each: each[1].address)


def _with_times(batch: Batch, found: list[tuple[str, Entry]], is_needed: bool) -> Iterator[tuple[str, str]]:
    """Yield each key with its decision's time. Only between batches do clocks decide the order."""
    return ((batch.decision(entry).time or "" if is_needed else "", key) for key, entry in found)


def latest_cursor(workspace: Workspace) -> str:
    _follow(workspace)
    return f"{workspace.live.events.name}-{len(workspace.live.events.keys)}"


def read_events(workspace: Workspace, after: str | None, most: int = MAX_EVENTS) -> Page:
    """Return the decisions after the cursor, or from the first. Those of deleted runs are passed over."""
    index, log = _follow(workspace), workspace.live.events
    name, _, number = (after or "0").rpartition("-")
    is_start = after in (None, "", "0")
    if not (
        is_start
        or (
            name == log.name
            and number.isascii()
            and number.isdigit()
            and len(number) < 12
            and int(number) <= len(log.keys)
        )
    ):
        raise RedraftError(
            "That cursor is not from this workspace, which may have been restored from a backup. "
            "Start again with no cursor, and pass over the events whose id you know."
        )
    at, events = int(number), list[dict[str, Any]]()
    while at < len(log.keys) and len(events) < most:
        key, at = log.keys[at], at + 1
        for batch, entries in index.entries.items():
            if (entry := entries.get(key)) and entry.facts.run in batch.runs:
                events.append({"id": key, "cursor": f"{log.name}-{at}"} | _describe(batch, entry))
    return Page(events, f"{log.name}-{at}", len(log.keys) - at)


def _describe(batch: Batch, entry: Entry) -> dict[str, Any]:
    run, decision = batch.runs[entry.facts.run], batch.decision(entry)
    critic = next((each.verdict for each in run.rounds if each.number == decision.round), None)
    return {
        "batch": batch.name,
        "run": run.id,
        "decision": decision.model_dump(mode="json") | {"critic_verdict": critic},
        "now": describe_run(batch, run),
    }
