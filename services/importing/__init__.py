"""Imports runs from files and through the HTTP API."""
