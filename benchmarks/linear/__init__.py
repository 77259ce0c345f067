"""Whether any check takes more than linear time. docs/figures.md gives the method."""
