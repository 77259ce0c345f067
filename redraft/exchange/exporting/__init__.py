"""Writes decisions, final texts and training data as files."""
