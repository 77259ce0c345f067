"""Reads the text of Word, PDF and text files."""
