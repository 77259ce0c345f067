"""The error whose message is shown to a user."""


class RedraftError(Exception):
    """Something the user can put right. The message names the cause and the remedy."""
