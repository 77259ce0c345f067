"""Draws the Data page's downloads, batch list and deletions."""
