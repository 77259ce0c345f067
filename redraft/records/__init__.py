"""Frozen records. This package imports nothing else of ours."""

from redraft.records.assessment import Assessment, CriterionResult, Finding, Passage
from redraft.records.base import HumanVerdict, Offset, Record, Verdict, content_id
from redraft.records.decision import Action, Decision, Question
from redraft.records.facts import DecisionFacts, DraftKey, Facts, RoundFacts, RunFacts
from redraft.records.plan import Plan, PlanStep
from redraft.records.rubric import Criterion, Limits, Policy, Rubric, Scope
from redraft.records.run import UNRECORDED, Call, Execution, Round, Run, Setup, Stop, StopReason
from redraft.records.sent_back import SentBack
from redraft.records.strategy import Strategy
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
    "Execution",
    "Facts",
    "Finding",
    "HumanVerdict",
    "Limits",
    "Offset",
    "Passage",
    "Plan",
    "PlanStep",
    "Policy",
    "Question",
    "Record",
    "Round",
    "RoundFacts",
    "Rubric",
    "Run",
    "RunFacts",
    "Scope",
    "SentBack",
    "Setup",
    "Source",
    "Stop",
    "StopReason",
    "Strategy",
    "Task",
    "Verdict",
    "content_id",
]
