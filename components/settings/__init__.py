"""Draws the Settings page's models, team and API tokens."""
