"""Computes figures and DataFrames from records. It draws nothing.

Import from the modules: re-exporting them here would load pandas for callers that only want a verdict.
"""
