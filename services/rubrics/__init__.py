"""Manages a workspace's rubrics: their versions and releases, and the trials of candidates."""
