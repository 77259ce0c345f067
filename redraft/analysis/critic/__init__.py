"""Measures a critic against people's labels."""
