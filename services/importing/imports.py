"""Checks and stores runs that were made elsewhere."""

import json
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import islice
from pathlib import PurePath
from typing import BinaryIO, NamedTuple

from redraft.errors import RedraftError
from redraft.exchange.importing.reader import Options, Reader, RunConverter
from redraft.exchange.importing.reimport import extend_stored_run, fill_from_stored
from redraft.exchange.rows import RowError
from redraft.exchange.run_format import RunEntry
from redraft.records import Decision, DecisionFacts, Run
from redraft.records.wording import format_count
from services.access.acting import require
from services.critics.release import release_skippers
from services.importing import duplicate_files
from services.importing.keep_decisions import find_overruled_decision
from services.labelling.seen import decisions_on
from services.labelling.tags import note_used
from services.workspace import Batch, Workspace
from storage.gc_pause import pause_gc
from storage.run_parts import Part, part_of, whole_run
from storage.spool import CheckedRun, Spool

_AT_ONCE = 1_000
_MAX_LISTED = 5

Merge = Callable[[Run, Run], Run]
"""Takes the stored run and the incoming one, and returns what to store. Raises RowError on a conflict."""


class SkippedLabel(NamedTuple):
    """An imported label that was not stored, since it would have superseded a desk decision."""

    batch: str
    run: str
    round: int
    reviewer: str
    """The person whose desk decision stays in force."""


@dataclass
class ImportSummary:
    """A summary of what an import added and left out."""

    batches: list[str] = field(default_factory=list)
    runs: int = 0
    rounds: int = 0
    labels: int = 0
    unchanged: int = 0
    reopened: int = 0
    """Runs that were approved or discarded, and have gained a round."""
    left: list[SkippedLabel] = field(default_factory=list)
    """The labels that were not stored, since each would have superseded a decision made at the desk."""

    def __str__(self) -> str:
        runs, rounds = format_count(self.runs, "run"), format_count(self.rounds, "round")
        added = f"{runs}, {rounds} and {format_count(self.labels, 'label')}"
        known = f" Already there: {format_count(self.unchanged, 'run')}." if self.unchanged else ""
        names = ", ".join(f'"{name}"' for name in self.batches[:_MAX_LISTED])
        if more := len(self.batches[_MAX_LISTED:]):
            names += f" and {more:,} more"
        reopened = (
            f"New rounds reopen {format_count(self.reopened, 'run')} that an editor had decided; "
            "the earlier texts stay in History."
        ) * bool(self.reopened)
        return " ".join(filter(None, (f"Imported {added} into {names}.{known}", reopened, self.left_note)))

    @property
    def left_note(self) -> str | None:
        named = (f'{each.reviewer} on v{each.round} of "{each.run}"' for each in self.left[:_MAX_LISTED])
        listed = ", ".join(named) + ", ..." * (len(self.left) > _MAX_LISTED)
        count = format_count(len(self.left), "label")
        return f"Left out {count}, to keep what was decided at the desk: {listed}." if self.left else None


def _is_valid_batch_name(name: str) -> bool:
    # Python calls joiners and wide spaces unprintable, though Persian and Japanese are written with them.
    return 0 < len(name) <= 200 and all(
        each.isprintable() or each in "\u200c\u200d" or unicodedata.category(each) == "Zs" for each in name
    )


def batch_name(chosen: str | None, file_name: str) -> str:
    name = (chosen or "").strip() or PurePath(file_name.removesuffix(".gz")).stem
    if not _is_valid_batch_name(name):
        raise RedraftError("A batch needs a name of 1 to 200 printable characters. Choose another.")
    return name


def import_file(
    workspace: Workspace,
    file: BinaryIO,
    file_name: str,
    batch: str | None = None,
    options: Options | None = None,
    overrule: bool = False,
) -> ImportSummary:
    """Check the whole file, then store it. Only with `overrule` may its labels supersede desk decisions."""
    require("admin")
    reader = Reader(file, file_name, options)
    mapping = reader.options.mapping
    return _import(
        workspace,
        reader,
        batch,
        overrule,
        partial(duplicate_files.fingerprint, file, mapping.sheet, mapping.rows),
    )


def import_rows(
    workspace: Workspace,
    rows: Iterable[object],
    name: str,
    batch: str | None = None,
    options: Options | None = None,
    overrule: bool = False,
) -> ImportSummary:
    """Import parsed JSON as `import_file` does a file. `name` stands in for the file's name."""
    require("admin")
    return _import(workspace, Reader(list(rows), name, options), batch, overrule)


@pause_gc()
def _import(
    workspace: Workspace,
    reader: Reader,
    batch: str | None,
    overrule: bool,
    fingerprint: Callable[[], str] | None = None,
) -> ImportSummary:
    result, ids = ImportSummary(), defaultdict[str, dict[str, None]](dict)
    tags: dict[str, None] = {}
    with ExitStack() as files:
        by_batch: dict[str, Spool] = defaultdict(lambda: Spool(files))

        for name, run in reader.entries(build_import_check(workspace, reader.name, batch)):
            ids[name][run[0].fact["run"]] = None
            tags.update((tag, None) for each in run[1] for tag in each.tags)
            try:
                by_batch[name].add(*run)
            except OSError as error:
                raise RedraftError(
                    f"Nothing was stored: {error.strerror}. Make room in the temporary folder."
                ) from None
        file = fingerprint() if fingerprint else None
        for name, own in ids.items():
            if file and (known := workspace.batch(name)):
                duplicate_files.refuse_if_read_otherwise(known, file, reader.name, set(own))
        reader.progress(1.0, f"Storing {format_count(sum(runs.count for runs in by_batch.values()), 'run')}")
        for stored, runs in zip(workspace.ensure_batches(list(by_batch)), by_batch.values(), strict=True):
            _store(stored, runs, extend_stored_run, result, overrule)
            if file and result.runs:
                duplicate_files.remember(stored, file, next(iter(ids[stored.name])))
            release_skippers(workspace, stored)
    note_used(workspace, tags)
    return result


def build_import_check(
    workspace: Workspace, file_name: str, batch: str | None
) -> RunConverter[tuple[str, CheckedRun]]:
    """Return the check that each run of one file must pass. It gives the run with its batch's name."""
    conflicts, name_for = (
        ConflictChecker(workspace, extend_stored_run),
        cache(partial(batch_name, file_name=file_name)),
    )

    def check(entry: RunEntry) -> tuple[str, CheckedRun]:
        # A run of ours may have no rounds, when its writer failed.
        if not entry.run.rounds and entry.run.setup is None:
            raise RowError("has no draft. Give rounds[].draft, or use `redraft run` to have one written")
        if not batch and entry.batch and not _is_valid_batch_name(entry.batch.strip()):
            raise RowError("batch: should be 1 to 200 printable characters")
        name = name_for(batch or entry.batch)
        return name, (conflicts.check(name, entry.run, entry.decisions), entry.decisions)

    return check


class ConflictChecker:
    """A check that refuses a run which disagrees with an earlier row, or with what is stored."""

    def __init__(self, workspace: Workspace, merge: Merge) -> None:
        self._batch = cache(workspace.batch)
        self._merge = merge
        self._seen: dict[tuple[str, str], int] = {}
        self._labels: dict[str, dict[str, int]] = defaultdict(dict)

    def check(self, batch: str, run: Run, decisions: Iterable[Decision] = ()) -> Part:
        """Raise RowError on a conflict, or return the run in its stored form, by which rows are compared."""
        stored = known.run(run.id) if (known := self._batch(batch)) else None
        run = fill_from_stored(stored, run) if stored else run
        part = part_of(run)
        # The order of a user's own keys is no difference.
        has_meta = run.meta or any(each.meta for each in run.rounds)
        content = hash(json.dumps(json.loads(part.text), sort_keys=True) if has_meta else part.text)
        if self._seen.setdefault((batch, run.id), content) != content:
            raise RowError(f'an earlier row has the id "{run.id}" and other content. Give each its own id')
        if stored:
            self._merge(stored, run)
        for decision in decisions:
            if self._is_id_taken(batch, decision):
                raise RowError(
                    f'labels: another decision has the id "{decision.id}". Give each its own, or leave it out'
                )
        return part

    def _is_id_taken(self, batch: str, decision: Decision) -> bool:
        """Return whether a different decision has this one's id.

        A decision is stored once for each id, so a second with that id would be lost.
        """
        fingerprint = _fingerprint(decision)
        if (known := self._batch(batch)) and decision.id in known.ledger.ids:
            stored = decisions_on(known, decision.run) if decision.run in known.runs else ()
            return all(_fingerprint(each) != fingerprint for each in stored)
        return self._labels[batch].setdefault(decision.id, fingerprint) != fingerprint


def _fingerprint(decision: Decision | DecisionFacts) -> int:
    return hash((decision.id, decision.run, decision.round, decision.reviewer, decision.verdict))


def store(batch: Batch, entries: Iterable[RunEntry], merge: Merge) -> ImportSummary:
    """Store all of the entries or none. Storing them again changes nothing."""
    result, entries = ImportSummary(), list(entries)
    checked = ((part_of(entry.run), entry.decisions) for entry in entries)
    _store(batch, checked, merge, result, False, [entry.original for entry in entries if entry.original])
    batch.refresh()
    return result


def _store(
    batch: Batch,
    checked: Iterable[CheckedRun],
    merge: Merge,
    result: ImportSummary,
    overrule: bool,
    originals: Iterable[bytes] = (),
) -> None:
    def admit(decision: Decision) -> bool:
        if in_force := None if overrule else find_overruled_decision(batch, decision):
            result.left.append(SkippedLabel(batch.name, decision.run, decision.round, in_force.reviewer))
        return in_force is None

    result.batches.append(batch.name)
    remaining, runs, labels = iter(checked), set[str](), set[str]()
    with batch.importing(read_back=False) as pending:
        for data in originals:
            pending.add_upload(data)
        while chunk := list(islice(remaining, _AT_ONCE)):
            wholes = {part.fact["run"]: part for part, _ in chunk if part.fact["run"] not in runs}
            pending.add_runs([new for part in wholes.values() if (new := _news(batch, part, merge, result))])
            decisions = {
                decision.id: decision
                for _, given in chunk
                for decision in given
                if decision.id not in batch.ledger.ids and decision.id not in labels
            }
            result.labels += len(pending.add_decisions(list(decisions.values()), admit))
            runs.update(wholes)
            labels.update(decisions)


def _news(batch: Batch, whole: Part, merge: Merge, result: ImportSummary) -> Part | None:
    """Return the part that a run adds to the batch, if any, and count it in `result`."""
    if (stored := batch.run(whole.fact["run"])) is None:
        result.runs += 1
        result.rounds += len(whole.fact.get("rounds", ()))
        return whole
    try:
        run = merge(stored, whole_run(whole))
    except RowError as error:  # Another process stored it after the file was checked.
        raise RedraftError(f'Nothing was stored in "{batch.name}": {error}.') from error
    result.unchanged += run == stored
    result.rounds += len(run.rounds) - len(stored.rounds)
    if stored.rounds and run.rounds[-1].number > stored.rounds[-1].number:
        copy = batch.ledger.copies.get((run.id, stored.rounds[-1].number))
        result.reopened += copy is not None and copy.facts.action != "send_back"
    return None if run == stored else part_of(run, stored)
