"""Parses a draft and indexes its sources once, for every check and verifier to share."""
