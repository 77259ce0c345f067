"""Something that the grounding check noticed in a statement."""

from typing import Literal, NamedTuple

from redraft.records import Passage
from redraft.text.words import Span

Kind = Literal[
    "name",
    "quotation",
    "negation",
    "opposite",
    "attribute",
    "unrecorded",
    "hours",
    "count",
    "sibling",
    "support",
]


class Flaw(NamedTuple):
    kind: Kind
    span: Span
    problem: str
    fix: str
    passage: Passage | None = None
    """None for the passage that is closest to the whole statement."""
    sure: bool = False
    """It fails the draft by itself. Any other flaw only lowers the score."""
    replacement: str | None = None
