"""Gathers what people chose, and nothing that a machine did, for training data and critic test sets."""

from collections.abc import Iterator
from typing import Literal

from redraft.analysis.verdicts import human_verdict
from redraft.exchange.exporting.training import (
    DraftVerdict,
    HumanChoices,
    as_conversational,
    case_rows,
    label_rows,
    pair_rows,
)
from redraft.exchange.run_format import Data
from redraft.records import Decision, DecisionFacts, RunFacts
from redraft.records.decision import AUTOMATIC
from redraft.records.wording import format_count
from services.desk.orders import original_of
from services.editing.final_copy import copy_decision, copy_state
from services.exporting.exports import NO_RUNS
from services.workspace import Batch, Workspace, chosen_batches
from storage.ledger import Entry

TrainingKind = Literal["pairs", "labels", "test_set", "majority_test_set"]

NEEDS: dict[TrainingKind, str] = {
    "pairs": "A pair needs a blind comparison, an approved text that differs from its original, "
    "or a pass and a fail in one run.",
    "labels": "A label needs a verdict that is not tied, or a text approved without a waiver.",
    "test_set": "No draft has been adjudicated. Settle disputed drafts from the Labelling page.",
    "majority_test_set": "No draft has a reviewer's verdict that is not tied. Review some on the desk.",
}


def training_rows(
    workspace: Workspace, batch: str | None, kind: TrainingKind, conversational: bool = False
) -> Iterator[Data]:
    """Yield the rows of one kind of export. Pairs and labels may be `conversational`."""
    for each in chosen_batches(workspace, batch):
        decided = {run for run, _ in each.ledger.history.copy()}
        for run in list(each.runs.values()):
            if run.id in decided and (choices := _gather_choices(each, run, kind)):
                if kind in ("pairs", "labels"):
                    rows = pair_rows(choices) if kind == "pairs" else label_rows(choices)
                    yield from (
                        as_conversational(row, choices.run.task) if conversational else row for row in rows
                    )
                else:
                    yield from case_rows(choices, majority=kind == "majority_test_set")


def has_rows(workspace: Workspace, batch: str | None, kind: TrainingKind) -> bool:
    return next(training_rows(workspace, batch, kind), None) is not None


def explain_no_rows(workspace: Workspace, batch: str | None, kind: TrainingKind) -> str:
    """Explain why an export of this kind has no rows."""
    if not chosen_batches(workspace, batch):
        return NO_RUNS
    return " ".join(filter(None, (NEEDS[kind], describe_uncounted(workspace, batch))))


def describe_uncounted(workspace: Workspace, batch: str | None) -> str | None:
    """Return a note of how many decisions do not count, or None if all do.

    A workspace may look full of labels and still give no rows.
    """
    batches = chosen_batches(workspace, batch)
    histories = (history for each in batches for history in each.ledger.history.copy().values())
    count = sum(not _is_by_person(entry.facts) for history in histories for entry in history)
    return f"Not counted: {format_count(count, 'model-labelled or automatic decision')}." if count else None


def verdict_of(batch: Batch, run: str, round_: int) -> DraftVerdict | None:
    """Return the human verdict, ignoring models' labels, or None if no person said pass or fail."""
    in_force = batch.ledger.verdicts.get((run, round_), ())
    if not (stated := [each for each in in_force if each.verdict and _is_by_person(each)]):
        return None
    last = stated[-1]
    return DraftVerdict(human_verdict(stated), last.reviewer if last.question == "adjudication" else None)


def _is_by_person(decision: Decision | DecisionFacts) -> bool:
    return not decision.model_labelled and decision.reviewer != AUTOMATIC


def _gather_choices(batch: Batch, facts: RunFacts, kind: TrainingKind) -> HumanChoices | None:
    """Return what people chose in the run, or None if it can give no row of this kind.

    Text is read only for a run that can give one.
    """
    numbers = [each.number for each in facts.rounds]
    verdicts = {number: judged for number in numbers if (judged := verdict_of(batch, facts.id, number))}
    sides = {each.verdict for each in verdicts.values() if each.adjudicator or kind != "test_set"} - {None}
    picks = (
        [pick for number in numbers for pick in _blind_preferences(batch, facts.id, number)]
        if kind == "pairs"
        else []
    )
    approval = _human_approval(batch, facts) if kind in ("pairs", "labels") else None
    enough = picks or approval or len(sides) >= (2 if kind == "pairs" else 1)
    if not enough or (run := batch.run(facts.id)) is None:
        return None
    return HumanChoices(batch.name, run, verdicts, [batch.decision(each) for each in picks], approval)


def _blind_preferences(batch: Batch, run: str, round_: int) -> list[Entry]:
    """Return people's blind preferences that are in force on the draft."""
    if all(each.facts.action != "prefer" for each in batch.ledger.history.get((run, round_), ())):
        return []
    in_force = batch.ledger.in_force(run, round_)
    return [e for e in in_force if e.facts.action == "prefer" and e.facts.blind and _is_by_person(e.facts)]


def _human_approval(batch: Batch, run: RunFacts) -> Decision | None:
    decision = copy_decision(batch, run) if copy_state(batch, run) == "approved" else None
    if decision is None or decision.action != "approve" or not _is_by_person(decision):
        return None
    return (
        decision
        if decision.original is not None
        else decision.model_copy(update={"original": original_of(run)})
    )
