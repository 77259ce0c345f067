"""Builds the sample workspace that `redraft demo` serves."""
