"""Frozen records. This package imports nothing else of ours."""

from redraft.records.assessment import Assessment, CriterionResult, Finding, Passage
from redraft.records.base import HumanVerdict, Record, Verdict, content_id
from redraft.records.decision import Action, Decision, Question
from redraft.records.facts import DecisionFacts, DraftKey, Facts, RoundFacts, RunFacts
from redraft.records.run import UNRECORDED, Call, Round, Run, Setup, Stop, StopReason
from redraft.records.task import Constraints, Source, Task

__all__ = [
    "UNRECORDED",
    "Action",
    "Assessment",
    "Call",
    "Constraints",
    "CriterionResult",
    "Decision",
    "DecisionFacts",
    "DraftKey",
    "Facts",
    "Finding",
    "HumanVerdict",
    "Passage",
    "Question",
    "Record",
    "Round",
    "RoundFacts",
    "Run",
    "RunFacts",
    "Setup",
    "Source",
    "Stop",
    "StopReason",
    "Task",
    "Verdict",
    "content_id",
]
