"""Draws the Critic page's sections."""
