"""How the readers of documents refuse a file."""

MAX_BYTES = 200 * 1024 * 1024
"""For a file, and for all that it unpacks to."""
UNPACKS_TOO_LARGE = f"unpacks to more than the limit of {MAX_BYTES >> 20} MB. Save its text as a new file"


class Unreadable(Exception):
    """The cause and the remedy, worded to follow the file's name."""


class TooLong(Exception):
    """Raised as soon as the text passes its limit, so that the rest is never read."""
