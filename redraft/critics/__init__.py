"""Critics: each turns a draft into an assessment."""

from redraft.critics.checks_critic import ChecksCritic
from redraft.critics.protocol import Context, Critic
from redraft.critics.rubric_critic import RubricCritic

__all__ = ["ChecksCritic", "Context", "Critic", "RubricCritic"]
