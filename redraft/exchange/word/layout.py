"""Gives the layout of a Word file's text, for the desk to draw it by."""

from collections.abc import Iterator

from redraft.exchange.word.elements import attribute, name_of
from redraft.exchange.word.pieces import Line, Piece, join_pieces
from redraft.exchange.word.read_lines import Projection
from redraft.layout.word_lines import CELL_BREAK
from redraft.records.layout import Block, Cell, Layout, Style, is_safe_link


def lay_out_projection(projection: Projection) -> Layout:
    """Return a layout with one block for each line."""
    return Layout(blocks=tuple(list_blocks(projection)), styles=tuple(_list_styles(projection)))


def list_blocks(projection: Projection) -> Iterator[Block]:
    for line, text, start in zip(projection.lines, projection.texts, projection.starts, strict=False):
        fields = line.fields if text.strip() or line.cells else {"kind": "blank"}
        end = min(start + len(text) + 1, len(projection.text))
        yield Block(start=start, end=end, cells=tuple(_list_cells(line, start)), **fields)


def _list_cells(line: Line, start: int) -> Iterator[Cell]:
    for at, cell in enumerate(line.cells):
        if cell.columns:
            yield Cell(start=start, columns=cell.columns)
        start += len(join_pieces(cell.pieces)) + len(CELL_BREAK) * bool(at)


def _list_styles(projection: Projection) -> list[Style]:
    styles: list[Style] = []
    for line, at in zip(projection.lines, projection.starts, strict=False):
        for piece in line.pieces:
            style = _style_of(piece, at, projection)
            at += len(piece.text)
            last = styles[-1] if styles else None
            if (
                style
                and last
                and not style.shows
                and (last.end, last.looks, last.link) == (style.start, style.looks, style.link)
                and "syntax" not in style.looks
            ):
                styles[-1] = last.model_copy(update={"end": at})
            elif style:
                styles.append(style)
    return styles


def _style_of(piece: Piece, start: int, projection: Projection) -> Style | None:
    end = start + len(piece.text)
    if piece.kind == "anchor":
        number = projection.note_numbers.get((name_of(piece.node), attribute(piece.node, "id")))
        return Style(start=start, end=end, looks=("note",), shows=number) if number else None
    if piece.kind == "strike" or (piece.kind, piece.text) == ("separator", CELL_BREAK):
        return Style(start=start, end=end, looks=("syntax",))
    link = piece.enclosure and piece.enclosure.link
    link = link if link and is_safe_link(link) else None
    return (
        Style(start=start, end=end, looks=piece.looks, link=link)
        if piece.text and (piece.looks or link)
        else None
    )
