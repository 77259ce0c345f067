"""Imports runs from files, or from rows that a program sent."""
