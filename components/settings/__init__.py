"""The Settings page's models, team and API tokens."""
