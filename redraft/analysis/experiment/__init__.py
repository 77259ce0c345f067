"""Forecasts an experiment's cost, scores its drafts and compares its arms."""
