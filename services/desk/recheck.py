"""Checks an editor's text again, and lists its open findings and the changes to look at twice."""

from typing import Annotated

from pydantic import Field

from redraft.editing.cautions import Caution, change_cautions, regression_cautions
from redraft.editing.context import EditingContext
from redraft.editing.finding_status import mend_key
from redraft.editing.merging import combine
from redraft.editing.open_findings import open_findings
from redraft.editing.recheck import recheck
from redraft.errors import RedraftError
from redraft.layout.drafts import differ_for, layout_of
from redraft.loop.apply_fixes import apply_replacements, remove_sentences
from redraft.records import Finding, Offset, Record, Round, Run
from redraft.records.base import MAX_DRAFT
from redraft.records.layout import Layout
from services.access.acting import require
from services.desk.lookup import reveal_run, stored_round
from services.desk.session import ReviewSession
from services.desk.views import TextDiff, compare, comparison_of
from services.editing.final_copy import build_editing_context
from services.workspace import Batch, Workspace, batch_named

Text = Annotated[str, Field(max_length=MAX_DRAFT)]


class OpenFinding(Finding):
    key: str | None = None
    """For one that was changed and not confirmed: what the editor names, to say that it is mended."""
    origin: tuple[int, int] | None = None
    """The round whose assessment has it, and its position there."""


class RecheckRequest(Record):
    session: ReviewSession
    run: str
    original: Offset
    version: Offset
    """The one whose changes are on offer."""
    text: Text
    typed: bool = False
    """The text is the editor's own, and not a choice among the version's changes."""
    mended: tuple[str, ...] = Field(default=(), max_length=1_000)


class FixRequest(Record):
    session: ReviewSession
    run: str
    text: Text
    finding: OpenFinding


class MergeRequest(Record):
    session: ReviewSession
    run: str
    base: Text
    own: Text
    other: Text


class FixedText(Record):
    text: str


class MergedText(Record):
    text: str
    clashes: tuple[tuple[str, str], ...]
    """Where both changed the same words: one's own, which stand, and the other's."""
    comparison: TextDiff
    """From the other text to one's own."""
    own_layout: Layout | None
    other_layout: Layout | None


class Recheck(Record):
    comparison: TextDiff
    """From the original to the proposal."""
    cautions: tuple[Caution, ...]
    open: tuple[OpenFinding, ...]
    checks: tuple[str, ...]
    """Those that had something to judge by."""
    proposal: str | None = None
    """For a typed text: that text, with those of the version's changes that it can still take."""
    left: tuple[int, ...] = ()
    """The positions of those changes."""
    layout: Layout | None = None
    """Of the text, unless that is the version's own draft."""


def recheck_text(workspace: Workspace, request: RecheckRequest) -> Recheck:
    require("viewer", request.session.reviewer)
    batch = batch_named(workspace, request.session.batch)
    run = reveal_run(batch, request.session, request.run)
    editing = build_editing_context(batch, run, stored_round(run, request.original), request.mended)
    return _build_recheck(editing, stored_round(run, request.version), request.text, request.typed)


def merge(workspace: Workspace, request: MergeRequest) -> MergedText:
    """Return the editor's text with the changes that another has made to what both started from."""
    require("viewer", request.session.reviewer)
    run = reveal_run(batch_named(workspace, request.session.batch), request.session, request.run)
    combined = combine(request.base, request.own, request.other, differ_for(run.task))
    if len(combined.text) > MAX_DRAFT:
        raise RedraftError(f"Together they would pass {MAX_DRAFT:,} characters. Shorten your text first.")
    return MergedText(
        text=combined.text,
        clashes=tuple(combined.clashes),
        comparison=compare(run.task, request.other, request.own),
        own_layout=layout_of(run, request.own),
        other_layout=layout_of(run, request.other),
    )


def apply_fix(workspace: Workspace, request: FixRequest) -> FixedText:
    """Return the editor's text with the finding's replacement put in, or else without its sentence."""
    require("reviewer", request.session.reviewer)
    task = reveal_run(batch_named(workspace, request.session.batch), request.session, request.run).task
    finding, text = request.finding, request.text
    if finding.span is None or text[slice(*finding.span)] != finding.quote:
        raise RedraftError("The text has changed since it was checked. Try again.")
    if finding.replacement is None:
        fixed = remove_sentences(task, text, [finding.span])
    else:
        fixed = apply_replacements(task, text, [finding])
    if fixed is None:
        raise RedraftError("Nothing would be left of the text. Edit it instead.")
    return FixedText(text=fixed)


def first_recheck(batch: Batch, run: Run, original: Round, version: Round) -> Recheck:
    """Return the recheck with every change taken, as the desk opens a run."""
    return _build_recheck(build_editing_context(batch, run, original), version, version.draft, typed=False)


def _build_recheck(editing: EditingContext, version: Round, text: str, typed: bool) -> Recheck:
    old, checked = editing.original.draft, recheck(editing, text)
    task, differ = editing.run.task, differ_for(editing.run.task)
    proposal, changes, left = version.draft, list(differ(old, version.draft)), list[int]()
    if typed:
        proposal, changes, left, _ = combine(old, text, version.draft, differ)
    # An editor's own words need nobody's asking.
    asked_of = None if typed else version
    return Recheck(
        comparison=comparison_of(task, old, proposal, changes),
        cautions=(
            *regression_cautions(editing, asked_of),
            *change_cautions(editing, proposal, asked_of, changes),
        ),
        open=tuple(_to_open_finding(editing, each, text) for each in open_findings(editing, text, checked)),
        checks=tuple(result.criterion for result in checked.criteria),
        proposal=proposal if typed else None,
        left=tuple(left),
        layout=None if text == version.draft else layout_of(editing.run, text),
    )


def _to_open_finding(editing: EditingContext, finding: Finding, text: str) -> OpenFinding:
    key = mend_key(finding, text) if finding.changed_from else None
    return OpenFinding(**dict(finding), key=key, origin=editing.origin(finding))
