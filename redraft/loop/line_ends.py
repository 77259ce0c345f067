"""Gives a model's revision the line ends of the file that it revises, which a reply does not keep."""

import re

from redraft.records.layout import TextFormat

_BLANK_LINES = re.compile(r"\n(?:[ \t]*\n)+(?=(.{0,40}))")


def restore_line_ends(old: str, new: str, format_: TextFormat | None) -> str:
    """Return the revision with the old text's kind of line end, last line end and paragraph spacing."""
    if format_ is None:
        return new
    spaced = _BLANK_LINES.findall(old)
    # In a Word file each line is a paragraph, so the blank lines that a model adds would be empty ones.
    if format_ == "plain" and 2 * len(spaced) < len(_BLANK_LINES.findall(new)):
        kept = set(spaced)
        new = _BLANK_LINES.sub(lambda each: each[0] if each[1] in kept else "\n", new)
    if 0 < old.count("\r\n") == old.count("\n"):
        new = re.sub(r"\r?\n", "\r\n", new)
    return new.rstrip("\r\n") + old[len(old.rstrip("\r\n")) :]
