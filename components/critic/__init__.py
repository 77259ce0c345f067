"""The Critic page's sections."""
