"""Rates, means and their intervals."""
