"""The Data page's downloads, batch list and deletions."""
