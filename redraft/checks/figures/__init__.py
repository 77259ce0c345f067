"""The figures check: each figure of the draft is in the sources, and belongs there to the same thing."""
