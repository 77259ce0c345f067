"""The desk, import and Overview against their targets. The method is in docs/figures.md."""
