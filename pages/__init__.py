"""Holds one short script for each screen."""
