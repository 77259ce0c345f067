"""Other ways to spend calls on a first draft. Each ends in round 0, which the loop then revises as usual."""

from redraft.loop.strategies.best_of_n import best_of_n
from redraft.loop.strategies.consistency import majority_answer
from redraft.loop.strategies.context import (
    Event,
    FirstDraftEvents,
    StatusNote,
    StrategyContext,
    with_strategy,
)
from redraft.loop.strategies.execution import plan_and_execute
from redraft.loop.strategies.requirements import success_criteria, with_requirements

__all__ = [
    "Event",
    "FirstDraftEvents",
    "StatusNote",
    "StrategyContext",
    "best_of_n",
    "majority_answer",
    "plan_and_execute",
    "success_criteria",
    "with_requirements",
    "with_strategy",
]
