"""Exports runs, decisions, final texts, training data and the report."""
