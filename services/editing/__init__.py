"""Tracks which text of a run goes out: approved, sent back or released automatically."""
