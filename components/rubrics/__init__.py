"""What the Rubrics page draws with."""
