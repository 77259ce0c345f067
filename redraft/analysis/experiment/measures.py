"""Scores what one arm made of one task. Nothing here asks a model, or reads a model critic's verdict."""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

from redraft.analysis.experiment.reference_answer import ExpectedAnswer, abstains
from redraft.checks import CHECKS, applies
from redraft.critics import Pipeline
from redraft.critics.findings import is_material
from redraft.evidence.citation_markers import find_citations
from redraft.loop.history import assessment_of
from redraft.records import Call, Round, Rubric, Run, Task
from redraft.records.cost import NO_PRICES, Prices, cost_of
from redraft.records.facts import known_total
from redraft.records.job import RESUMABLE
from redraft.text.words import count_words

SuccessSource = Literal["people", "reference", "checks"]
SUCCESS_SOURCES: Mapping[SuccessSource, str] = {
    "people": "people",
    "reference": "reference answers",
    "checks": "the checks",
}
"""The name of each source of success, the most trusted first."""
MeasureValues = dict[str, float | None]
"""Values by measure. None is unknown, and a measure that does not apply to the draft is absent."""

_ASKS_TO_CITE = re.compile(r"\bcit(?:e|es|ing|ations?)\b", re.IGNORECASE)


class Measure(NamedTuple):
    title: str
    source: str
    unit: Literal["rate", "count", "seconds", "money"] = "rate"
    good: Literal[-1, 0, 1] = 1
    """The direction that is better. 0 for what is only reported as higher or lower."""


MEASURES: Mapping[str, Measure] = {
    "success_people": Measure("Success", "people"),
    "success_reference": Measure("Success", "reference answers"),
    "success_checks": Measure("Success", "the checks"),
    "groundedness": Measure("Groundedness", "the figures check"),
    "citation_validity": Measure("Citation validity", "the citations check"),
    "correct_abstention": Measure("Correct abstention", "tasks marked unanswerable"),
    "needless_abstention": Measure("Needless abstention", "tasks with an answer", good=-1),
    "words": Measure("Length in words", "the final draft", "count", 0),
    "calls": Measure("Calls", "the call log", "count", 0),
    "tokens": Measure("Tokens", "the call log", "count", 0),
    "latency": Measure("Latency", "time spent in calls", "seconds", 0),
    "cost": Measure("Cost", "tokens and prices", "money", 0),
}


class ArmOutput(NamedTuple):
    final: Round
    calls: Sequence[Call]


def output_of(run: Run | None) -> ArmOutput | None:
    """Return what the arm made, before any editor. None if it failed, was cancelled or is unfinished."""
    if run is None:
        return None
    rounds = list(takewhile(lambda round_: round_.sent_back is None, run.rounds))
    edited = len(rounds) < len(run.rounds)
    final = next((round_ for round_ in reversed(rounds) if round_.kept), None)
    if final is None or (not edited and (run.stop and run.stop.reason) in RESUMABLE):
        return None
    return ArmOutput(final, [call for round_ in rounds for call in round_.calls] if edited else run.calls)


def score_output(
    task: Task, right: ExpectedAnswer, output: ArmOutput | None, rubric: Rubric, prices: Prices = NO_PRICES
) -> MeasureValues:
    """Return every measure but people's verdict, which changes while the rest does not."""
    if output is None:
        absent = _find_inapplicable(task, right)
        return {name: None for name in MEASURES if name not in absent}
    draft = output.final.draft
    met = right.met_by(draft)
    values: MeasureValues = {
        "success_reference": met,
        "success_checks": _passes_checks(task, output.final, rubric),
        "groundedness": _is_clean("figures", task, draft, rubric),
        "correct_abstention": met,
        # A right answer may go on to say what else is not known.
        "needless_abstention": abstains(draft) and not (right.decides and met),
        "words": count_words(draft),
        **measure_usage(output.calls, prices),
    }
    cites = bool(find_citations(task, draft))
    if cites or _ASKS_TO_CITE.search(task.prompt or ""):
        values["citation_validity"] = cites and _is_clean("citations", task, draft, rubric)
    absent = _find_inapplicable(task, right)
    return {name: value for name, value in values.items() if name not in absent}


def measure_usage(calls: Sequence[Call], prices: Prices) -> MeasureValues:
    return {
        "calls": len(calls),
        "tokens": known_total([count for call in calls for count in (call.input_tokens, call.output_tokens)]),
        "latency": sum(call.seconds for call in calls),
        "cost": cost_of(calls, prices).amount,
    }


def is_steered(measure: str, rubric: Rubric) -> bool:
    """Return whether the code that scores the measure is among the rubric's checks."""
    check = {"groundedness": "figures", "citation_validity": "citations"}.get(measure)
    return measure == "success_checks" or check in rubric.checks


def _find_inapplicable(task: Task, right: ExpectedAnswer) -> set[str]:
    applicable = {
        "success_reference": right.decides,
        "groundedness": applies("figures", task, ""),
        "citation_validity": applies("citations", task, ""),
        "correct_abstention": right.answerable is False,
        "needless_abstention": right.answerable or bool(right.reference),
    }
    return {name for name, does in applicable.items() if not does}


def _passes_checks(task: Task, final: Round, rubric: Rubric) -> bool | None:
    found = Pipeline(rubric.model_copy(update={"thresholds": None})).assess(task, final.draft)
    outside = [each.passed for each in assessment_of(final).outside]
    if found.verdict == "fail" or not all(outside) or not final.draft.strip():
        return False
    return True if found.verdict == "pass" or (outside and not found.missing) else None


def _is_clean(check: str, task: Task, draft: str, rubric: Rubric) -> bool:
    return not any(is_material(finding, rubric) for finding in CHECKS[check](task, draft))
