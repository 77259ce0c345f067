"""Holds the pages' components, which draw records and return the user's input."""
