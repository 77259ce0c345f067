"""Gathers and caches the figures and lists that pages show."""
