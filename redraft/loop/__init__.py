"""The loop that drafts, assesses, revises, gates and stops. It yields events and saves nothing."""

from redraft.loop.refine import run_loop
from redraft.loop.roles import Roles, build_roles
from redraft.loop.strategies import StatusNote

__all__ = ["Roles", "StatusNote", "build_roles", "run_loop"]
