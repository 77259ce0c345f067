"""Decides whether a revision only repeats an earlier draft."""

import re

from redraft.loop.history import RunHistory
from redraft.records import Round

_SPACING = re.compile(r"(?<=\S)[^\S\n]+")
_LINE_ENDS = re.compile(r"[^\S\n]*\n(?:[^\S\n]*\n)*")


def find_same_draft(history: RunHistory, draft: str, number: int) -> Round | None:
    """Return a round before `number` whose draft differs from this one in spacing at most."""
    text = _normalise_spacing(draft)
    earlier = (each for each in history.since_restart if each.number < number)
    return next((each for each in earlier if _normalise_spacing(each.draft) == text), None)


def _normalise_spacing(draft: str) -> str:
    """Collapse spaces and blank lines.

    Indentation and line breaks stay, since in code or a list they can be the whole fix.
    """
    return _LINE_ENDS.sub("\n", _SPACING.sub(" ", draft)).strip()
