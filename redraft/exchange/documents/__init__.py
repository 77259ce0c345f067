"""Reads the text of drafts and sources: Word, PDF, web pages, spreadsheets, code and plain text."""
