"""Draws the Labelling page's sections, and the warning that protects a blind audit."""
