"""The critic: a pipeline of stages that turns a draft into an assessment."""

from redraft.critics.pipeline import Pipeline
from redraft.critics.protocol import Context, Critic

__all__ = ["Context", "Critic", "Pipeline"]
