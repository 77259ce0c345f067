"""The Runs page's filters and list."""
