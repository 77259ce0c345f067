"""What deleting a batch would do, for a person to confirm."""

from typing import NamedTuple


class Deletion(NamedTuple):
    """A description of what a deletion removes and what it leaves."""

    batch: str
    goes: tuple[str, ...]
    stays: tuple[str, ...]
    running: bool
    """Whether a job is at work on it, and has to be stopped first."""
