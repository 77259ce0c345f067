"""Splits text into words and sentences, finds quotes, and compares versions.

Offsets count code points, and a span excludes its end.
"""
