"""Draft, assess, revise, gate and stop. The loop yields events and saves nothing."""

from redraft.loop.chain import Step, run_loop
from redraft.loop.roles import Roles, roles_for

__all__ = ["Roles", "Step", "roles_for", "run_loop"]
