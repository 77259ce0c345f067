"""Draws the Rubrics page's sections."""
