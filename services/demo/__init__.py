"""The sample workspace that `redraft demo` serves."""
