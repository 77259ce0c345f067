"""The map from a Word file's text back to its XML: lines, made of pieces that each know their element."""

from dataclasses import dataclass, field
from typing import Any, Literal

from redraft.exchange.word.elements import Element
from redraft.records.layout import Look

PieceKind = Literal["text", "character", "mark", "equation", "strike", "separator", "anchor"]
"""Only `text` can be cut. A `mark` ends a paragraph, `strike` and `separator` are not in the file, and an
`anchor` is a note's mark or a comment's edge, which has no text."""


@dataclass(eq=False, slots=True)
class Enclosure:
    """A link or a field, which new words beside it must stay out of."""

    first: Element
    last: Element
    link: str | None = None
    code: list[Element] = field(default_factory=list)
    """A field's instructions and delimiters."""
    size: int = 0
    """How many of its characters are not deleted."""


@dataclass(eq=False, slots=True)
class Piece:
    text: str
    kind: PieceKind
    node: Element | None = None
    looks: tuple[Look, ...] = ()
    enclosure: Enclosure | None = None


@dataclass(eq=False, slots=True)
class TableCell:
    """One column of a row. It has no element if the cell before it reaches across."""

    node: Element | None
    pieces: list[Piece]
    columns: int = 1


@dataclass(eq=False, slots=True)
class Line:
    """A paragraph, the part of one up to a line break, or a table's row."""

    pieces: list[Piece]
    node: Element | None = None
    """The paragraph that it ends in, or its row. The blank line before the notes has none."""
    end: Piece | None = None
    """The line break or paragraph mark that ends it."""
    cells: list[TableCell] = field(default_factory=list)
    fields: dict[str, Any] = field(default_factory=dict)
    """What is known of its block."""

    @property
    def text(self) -> str:
        return join_pieces(self.pieces)


def join_pieces(pieces: list[Piece]) -> str:
    return "".join(each.text for each in pieces)
