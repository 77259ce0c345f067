"""Reads and writes the files that are imported and exported."""
