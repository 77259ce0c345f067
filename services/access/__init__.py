"""Who may reach the workspace."""
