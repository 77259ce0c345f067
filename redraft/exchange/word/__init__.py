"""Reads Word files, writes edits back into them, and writes new ones."""
