"""Adds, compares and improves the critics of a batch, and triages drafts by them."""
