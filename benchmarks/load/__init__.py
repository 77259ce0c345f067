"""Many reviewers at one server. docs/figures.md gives the method."""
