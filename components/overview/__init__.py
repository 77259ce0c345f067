"""The Overview page's figures and charts."""
