"""Stores the workspace on disk. This is the only package that imports TinyDB."""
