"""Backs up, checks, repairs and deletes what a workspace holds."""
