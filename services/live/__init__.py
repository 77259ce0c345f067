"""Takes traces from running programs, and tells programs of decisions."""
