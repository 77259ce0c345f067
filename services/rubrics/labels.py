"""Collects a batch's labelled drafts for a rubric's proposals and replays."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from redraft.analysis.verdicts import human_verdict
from redraft.records import HumanVerdict, RoundFacts, Rubric, RunFacts
from redraft.tuning.holdout import Case, example_texts, is_example, is_held_out
from services.workspace import Batch, Workspace


class LabelCounts(NamedTuple):
    """The numbers of a batch's labelled drafts, to learn from and held out. Counting reads no text."""

    learning: int
    held_out: int
    recorded: str | None
    """The critic of most of its scored, labelled drafts, unless that is the checks, which are free."""


def _labelled_rounds(batch: Batch) -> list[tuple[RunFacts, RoundFacts, HumanVerdict]]:
    verdicts = batch.ledger.verdicts.copy()
    return [
        (run, round_, human)
        for run in batch.runs.copy().values()
        for round_ in run.rounds
        if (human := human_verdict(verdicts.get((run.id, round_.number), ())))
    ]


def _group_of(run: RunFacts) -> str:
    return run.group or run.id


def critic_name_of(run: RunFacts) -> str:
    return run.critic or "an imported critic"


def count_labels_by_batch(workspace: Workspace) -> dict[str, LabelCounts]:
    """Return the label counts of each batch that has a human verdict, the most labelled first."""
    found = {batch.name: count_labels(batch) for batch in workspace.batches() if batch.ledger.verdicts}
    ranked = sorted(found.items(), key=lambda item: -item[1].learning - item[1].held_out)
    return {name: each for name, each in ranked if each.learning or each.held_out}


def count_labels(batch: Batch) -> LabelCounts:
    labelled = _labelled_rounds(batch)
    held_out = sum(is_held_out(_group_of(run)) for run, _, _ in labelled)
    critics = Counter(critic_name_of(run) for run, round_, _ in labelled if round_.score is not None)
    usual = next((name for name, _ in critics.most_common(1) if name != "checks"), None)
    return LabelCounts(len(labelled) - held_out, held_out, usual)


def example_runs(workspace: Workspace, rubrics: Iterable[Rubric]) -> set[tuple[str, str]]:
    """Return the batch and id of each run that a worked example shows, with its verdict."""
    if not (examples := example_texts(rubrics)):
        return set()
    runs = ((batch, run) for batch in workspace.batches() for run, _, _ in _labelled_rounds(batch))
    return {(batch.name, run.id) for batch, run in runs if _holds_example(batch, run, examples)}


@lru_cache(maxsize=20_000)
def _holds_example(batch: Batch, facts: RunFacts, examples: frozenset[str]) -> bool:
    """Return whether a draft of the run is a worked example. Cached, so a new label rereads no text."""
    run = batch.run(facts.id)
    return run is not None and any(is_example(each.draft, examples) for each in run.rounds)


def read_cases(batch: Batch, rubric: str | None = None) -> list[Case]:
    """Return a case for each labelled draft. With `rubric`, runs that name another rubric are left out."""
    found = []
    for facts, number, human in ((run, each.number, human) for run, each, human in _labelled_rounds(batch)):
        run = batch.run(facts.id)
        if (
            run
            and (round_ := run.round(number))
            and not (rubric and run.setup and run.setup.rubric != rubric)
        ):
            entries = batch.ledger.in_force(run.id, number)
            decisions = [batch.decision(each) for each in entries if each.facts.question != "copy"]
            judged = (human, round_.assessment, decisions, critic_name_of(facts), run.critic)
            calls = [
                each for each in round_.calls if each.role not in ("writer", "reviser", "judge", "planner")
            ]
            others = {each.name: each for each in reversed(round_.replays) if each.name}
            found.append(
                Case(run.id, number, _group_of(facts), run.task, round_.draft, *judged, calls, others)
            )
    return found
