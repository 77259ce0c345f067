"""Counts the approved texts, and exports them as a zip."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import IO, NamedTuple

from redraft.errors import RedraftError
from redraft.exchange.exporting.final_zip import ZipEntry, write_zip
from redraft.records import RunFacts
from redraft.records.wording import format_count
from services.desk.orders import original_of
from services.editing.final_copy import build_editing_context, build_final_copy, copy_decision, copy_state
from services.workspace import Batch, Workspace, chosen_batches


class FinalCount(NamedTuple):
    """The numbers of runs that an export of final texts holds and leaves out."""

    approved: int
    unapproved: int
    left_out: Counter[str]
    """How many runs, for each reason."""
    warnings: Sequence[str] = ()

    @property
    def total(self) -> int:
        return self.approved + self.unapproved

    def __str__(self) -> str:
        held = format_count(self.approved, "approved run")
        if self.unapproved:
            held += f", and {self.unapproved:,} marked as not approved"
        reasons = ", ".join(f"{runs:,} {reason}" for reason, runs in self.left_out.most_common())
        return (
            f"{held}. Left out {format_count(self.left_out.total(), 'run')}: {reasons}."
            if reasons
            else f"{held}."
        )


def count_final(workspace: Workspace, batch: str | None, undecided: bool) -> FinalCount:
    """Count what `export_final` would hold, without reading any text."""
    batches = chosen_batches(workspace, batch)
    return _to_final_count(
        Counter(_export_status(each, run) for each in batches for run in list(each.runs.values())), undecided
    )


def export_final(workspace: Workspace, batch: str | None, undecided: bool, file: IO[bytes]) -> FinalCount:
    """Write the zip. With `undecided`, it also holds the loop's final draft of each undecided run."""
    if not (expected := count_final(workspace, batch, undecided)).total:
        raise RedraftError(
            f"There is nothing to export: {expected} Approve runs in the desk's edit mode"
            + (", or add --include-undecided." if expected.left_out["undecided"] else ".")
        )
    statuses: Counter[str] = Counter()

    def copies() -> Iterator[ZipEntry]:
        for each in chosen_batches(workspace, batch):
            for run in list(each.runs.values()):
                statuses[status := _export_status(each, run)] += 1
                if status == "approved" or (undecided and status == "undecided"):
                    yield _pack_run(each, run)

    warnings = write_zip(file, copies())
    return _to_final_count(statuses, undecided)._replace(warnings=warnings)


def _export_status(batch: Batch, run: RunFacts) -> str:
    """Return the run's state in words, such as "approved" or "not finished"."""
    if (state := copy_state(batch, run)) != "undecided":
        return state.replace("_", " ")
    if run.stop_reason is None:
        return "not finished"
    return state if run.final else "with no draft"


def _to_final_count(statuses: Counter[str], undecided: bool) -> FinalCount:
    return FinalCount(statuses.pop("approved", 0), statuses.pop("undecided", 0) if undecided else 0, statuses)


def _pack_run(batch: Batch, facts: RunFacts) -> ZipEntry:
    run, decision = batch.run(facts.id), copy_decision(batch, facts)
    assert run is not None
    approval = decision if decision and decision.action == "approve" else None
    number = original_of(facts) if approval is None or approval.original is None else approval.original
    editing = build_editing_context(batch, run, run.round(number) or run.rounds[0])
    if approval:
        return ZipEntry(
            batch.name, build_final_copy(batch, editing, approval.text or "", approval.reviewer), approval
        )
    draft = (run.final or editing.original).draft
    return ZipEntry(batch.name, build_final_copy(batch, editing, draft, banner="NOT APPROVED"), None)
