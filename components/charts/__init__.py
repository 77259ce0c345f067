"""Holds what the Plotly charts share: their style, their links and the handling of clicks."""
