"""The loop that drafts, assesses, revises, gates and stops. It yields events and saves nothing."""

from redraft.loop.refine import Step, run_loop
from redraft.loop.roles import Roles, build_roles

__all__ = ["Roles", "Step", "build_roles", "run_loop"]
