"""Frozen records. This package imports nothing else of ours."""

from redraft.records.assessment import Assessment, CriterionResult, Finding, Passage
from redraft.records.base import HumanVerdict, Offset, Record, Verdict, content_id
from redraft.records.decision import Action, Decision, Question
from redraft.records.facts import DecisionFacts, DraftKey, Facts, RoundFacts, RunFacts
from redraft.records.rubric import Criterion, Limits, Policy, Rubric, Scope
from redraft.records.run import UNRECORDED, Call, Round, Run, Setup, Stop, StopReason
from redraft.records.task import Constraints, Source, Task

__all__ = [
    "UNRECORDED",
    "Action",
    "Assessment",
    "Call",
    "Constraints",
    "Criterion",
    "CriterionResult",
    "Decision",
    "DecisionFacts",
    "DraftKey",
    "Facts",
    "Finding",
    "HumanVerdict",
    "Limits",
    "Offset",
    "Passage",
    "Policy",
    "Question",
    "Record",
    "Round",
    "RoundFacts",
    "Rubric",
    "Run",
    "RunFacts",
    "Scope",
    "Setup",
    "Source",
    "Stop",
    "StopReason",
    "Task",
    "Verdict",
    "content_id",
]
