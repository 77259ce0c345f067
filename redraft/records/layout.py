"""How a text looks: its blocks and inline styles, as spans of code points. The text itself never changes."""

from itertools import pairwise
from typing import Literal, Self

from pydantic import Field, model_validator

from redraft.records.base import Offset, Record

TextFormat = Literal["plain", "markdown", "code"]
BlockKind = Literal["text", "heading", "item", "code", "rule", "header", "row", "note", "blank", "syntax"]
"""`header` and `row` are a table's rows, `note` is a footnote, and `syntax` a line of marks alone."""
Look = Literal["bold", "italic", "underline", "struck", "code", "syntax", "number", "wrap", "note"]
"""`syntax` is hidden, `number` opens a list's item, `wrap` is a line end that reads as a space, and
`note` is a footnote's mark."""
MAX_LEVEL = 9
_SAFE_LINKS = ("http://", "https://", "mailto:")


def is_safe_link(address: str) -> bool:
    """Return whether following the address can only open a page or start an email."""
    return address.lower().startswith(_SAFE_LINKS) and address.isprintable()


class Style(Record):
    """A stretch of text with one set of looks. Only a note's mark is empty."""

    start: Offset
    end: Offset
    looks: tuple[Look, ...] = ()
    link: str | None = None
    shows: str | None = None
    """What is drawn in its place, such as a bullet for a hyphen."""


class Cell(Record):
    """A table's cell. It runs to the next one's start, separator included."""

    start: Offset
    columns: int = Field(default=1, ge=1, le=1_000)
    align: Literal["center", "right"] | None = None


class Block(Record):
    """A line with its line end, or the lines of one wrapped paragraph."""

    start: Offset
    end: Offset
    kind: BlockKind = "text"
    level: int = Field(default=0, ge=0, le=MAX_LEVEL)
    """A heading's rank, or how deep in lists the line is."""
    label: str | None = None
    """An item's bullet or number, a note's number, or the language of the code that follows."""
    quoted: bool = False
    continues: bool = False
    """Whether it follows a line break, and is in the same paragraph as the block before."""
    picture: bool = False
    """Whether a picture stands in it or after it."""
    cells: tuple[Cell, ...] = ()


class Layout(Record):
    """Blocks that cover a text with no gap, and styles in order, none overlapping."""

    blocks: tuple[Block, ...]
    styles: tuple[Style, ...] = ()

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        at = 0
        for block in self.blocks:
            edges = (at, *(cell.start for cell in block.cells), block.end)
            if block.start != at or edges[1] not in (at, block.end) or any(a > b for a, b in pairwise(edges)):
                raise ValueError("blocks and cells must follow each other with no gap")
            at = block.end
        if any(
            a > b for a, b in pairwise((*(e for each in self.styles for e in (each.start, each.end)), at))
        ):
            raise ValueError("styles must be in order, and inside the blocks")
        return self

    @property
    def length(self) -> int:
        return self.blocks[-1].end if self.blocks else 0
