"""Records in, numbers and DataFrames out; no drawing.

Import from the modules: re-exporting them here would load pandas for callers that only want a verdict.
"""
