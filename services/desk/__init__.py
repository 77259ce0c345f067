"""What the desk shows, in what order, and what it may store."""
