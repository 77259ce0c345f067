"""Draft, assess, revise, gate and stop. The loop yields events and saves nothing."""

from redraft.loop.refine import Step, run_loop
from redraft.loop.roles import Roles, build_roles

__all__ = ["Roles", "Step", "build_roles", "run_loop"]
