"""What deleting a batch would do, for a person to confirm."""

from typing import NamedTuple


class Deletion(NamedTuple):
    batch: str
    goes: tuple[str, ...]
    stays: tuple[str, ...]
    running: bool
    """A job is at work on it, and has to be stopped first."""
