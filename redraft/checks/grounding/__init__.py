"""The grounding check: the draft's names, quotations and statements have a basis in the sources."""
