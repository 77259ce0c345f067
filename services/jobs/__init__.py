"""Runs the loop on batches, in the background. Pages start, cancel and read; they never call a model."""

from services.batch_settings import choose_settings, default_critic, warnings
from services.jobs.control import (
    StillRunning,
    approve_plan,
    cancel,
    dismiss,
    progress,
    resume,
    resume_run,
    role_for,
    unsettled,
    wait,
    waiting_plans,
)
from services.jobs.documents import submit_documents
from services.jobs.submit import Submitted, submit_file, submit_task

__all__ = [
    "StillRunning",
    "Submitted",
    "approve_plan",
    "cancel",
    "choose_settings",
    "default_critic",
    "dismiss",
    "progress",
    "resume",
    "resume_run",
    "role_for",
    "submit_documents",
    "submit_file",
    "submit_task",
    "unsettled",
    "wait",
    "waiting_plans",
    "warnings",
]
