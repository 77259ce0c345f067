"""Proposes a better rubric from people's decisions, and tests it on decisions that it never saw."""
