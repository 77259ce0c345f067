"""Proposing a better rubric from people's decisions, and testing it on decisions that it never saw."""
