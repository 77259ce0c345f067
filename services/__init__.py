"""Implements what a user can do. This is the only place where the library meets storage."""
