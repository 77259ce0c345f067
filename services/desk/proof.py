"""Reads an editor's text against its run: the checks again, what is unfixed, and what to look at twice."""

from pydantic import Field

from redraft.editing.cautions import Caution, change_cautions, worse_than_earlier
from redraft.editing.draft import Editing
from redraft.editing.open_findings import open_findings, recheck
from redraft.errors import RedraftError
from redraft.loop.mending import mend, remove_sentences
from redraft.records import Finding, Offset, Record, Round, Run
from redraft.records.base import MAX_DRAFT
from services.access.acting import require
from services.copy import editing_of
from services.desk.sitting import Sitting
from services.desk.stored import sighted_run, stored_round
from services.desk.views import Comparison, compare
from services.workspace import Batch, Workspace, batch_named


class ProofRequest(Record):
    sitting: Sitting
    run: str
    original: Offset
    proposal: Offset | str
    """The version whose changes are on offer, or the editor's own text."""
    text: str = Field(max_length=MAX_DRAFT)


class FixRequest(Record):
    sitting: Sitting
    run: str
    text: str = Field(max_length=MAX_DRAFT)
    finding: Finding
    """One that is open in the text."""


class Fixed(Record):
    text: str


class Proof(Record):
    comparison: Comparison
    """From the original to the proposal."""
    cautions: tuple[Caution, ...]
    open: tuple[Finding, ...]
    checks: tuple[str, ...]
    """Those that had something to judge by."""


def proof(workspace: Workspace, request: ProofRequest) -> Proof:
    require("viewer", request.sitting.reviewer)
    batch = batch_named(workspace, request.sitting.batch)
    run = sighted_run(batch, request.sitting, request.run)
    editing = editing_of(batch, run, stored_round(run, request.original))
    proposal = request.proposal
    return _proof(
        editing, stored_round(run, proposal) if isinstance(proposal, int) else proposal, request.text
    )


def apply_fix(workspace: Workspace, request: FixRequest) -> Fixed:
    """Return the editor's text with the finding's replacement put in, or else without its sentence."""
    require("reviewer", request.sitting.reviewer)
    task = sighted_run(batch_named(workspace, request.sitting.batch), request.sitting, request.run).task
    finding, text = request.finding, request.text
    if finding.span is None or text[slice(*finding.span)] != finding.quote:
        raise RedraftError("The text has changed since it was checked. Try again.")
    fixed = (
        remove_sentences(task, text, [finding.span])
        if finding.replacement is None
        else mend(task, text, [finding])
    )
    if fixed is None:
        raise RedraftError("Nothing would be left of the text. Edit it instead.")
    return Fixed(text=fixed)


def first_proof(batch: Batch, run: Run, original: Round, proposal: Round) -> Proof:
    """With every change taken, as the desk opens a run."""
    return _proof(editing_of(batch, run, original), proposal, proposal.draft)


def _proof(editing: Editing, proposal: Round | str, text: str) -> Proof:
    version, offered = (
        (None, proposal[:MAX_DRAFT]) if isinstance(proposal, str) else (proposal, proposal.draft)
    )
    checked = recheck(editing, text)
    return Proof(
        comparison=compare(editing.original.draft, offered),
        cautions=(*worse_than_earlier(editing, version), *change_cautions(editing, offered, version)),
        open=tuple(open_findings(editing, text, checked)),
        checks=tuple(result.criterion for result in checked.criteria),
    )
