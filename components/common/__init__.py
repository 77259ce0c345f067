"""Holds the components that any page may use."""
