"""What the Experiments page draws with."""
