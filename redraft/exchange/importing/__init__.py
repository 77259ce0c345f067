"""Turns a file as someone saved it into rows of the run format. `reader` is the entry point."""
