"""Draws the steps of an import: the upload, its mapping and a preview."""
