"""Draws the Runs page's filters and list."""
