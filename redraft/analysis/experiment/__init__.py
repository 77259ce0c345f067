"""What an experiment should cost, how its drafts are scored, and how its arms compare."""
