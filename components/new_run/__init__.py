"""Draws the New run page's sections."""
