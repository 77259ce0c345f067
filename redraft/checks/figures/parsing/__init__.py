"""Finds the figures in a text, and reads their values. It judges none of them."""
