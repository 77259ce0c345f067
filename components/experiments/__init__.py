"""Draws the Experiments page's sections."""
