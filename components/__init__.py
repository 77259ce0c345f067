"""Draw records and return input."""
