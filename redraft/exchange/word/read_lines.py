"""Reads a Word file as lines of plain text that know their XML. Reading and writing both go through this."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import accumulate, groupby
from typing import Any

from redraft.exchange.errors import TooLong
from redraft.exchange.word.elements import Element, attribute, child, is_on, name_of, number
from redraft.exchange.word.package import Package
from redraft.exchange.word.pieces import Enclosure, Line, Piece, TableCell, join_pieces
from redraft.exchange.word.styles import Styles
from redraft.exchange.word.symbols import UNKNOWN, read_equation, read_in_font, read_symbol
from redraft.layout.word_lines import CELL_BREAK, SEPARATOR
from redraft.records.base import MAX_SOURCES
from redraft.records.layout import Look
from redraft.text.superscripts import STRIKE, subscript, superscript

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_LOOKS: dict[str, Look] = {
    "b": "bold",
    "i": "italic",
    "u": "underline",
    "strike": "struck",
    "dstrike": "struck",
}
_ANCHORS = (
    "commentRangeStart",
    "commentRangeEnd",
    "commentReference",
    "footnoteReference",
    "endnoteReference",
)
_UNREAD = {"chart": "chart", "relIds": "diagram", "OLEObject": "embedded object", "altChunk": "embedded file"}
_SPACES = str.maketrans("\r\n", "  ")
_LINK_FIELD = re.compile(r'\s*HYPERLINK\s+"([^"]+)"')
_MOST_COLUMNS = 63


class Projection:
    """A file's lines, with tracked changes accepted: the body, a blank line, and then any notes."""

    def __init__(
        self,
        package: Package,
        *,
        rejected: Collection[str] = (),
        as_source: bool = False,
        trim: bool = True,
        most: int = MAX_SOURCES,
    ) -> None:
        """Read the file. The changes with the `rejected` ids are read as undone.

        `as_source` repeats a merged cell's text in each column and row that it covers. `trim` leaves out the
        empty paragraphs at either end of the body.
        """
        self.unread: Counter[str] = Counter()
        self.note_numbers: dict[tuple[str, str | None], str] = {}
        self._rejected, self._as_source, self._room = rejected, as_source, most
        self._styles = Styles(package)
        self._targets = package.targets(package.main)
        self._fields: list[Enclosure] = []
        self._boxes: list[Element] = []
        self._drawings = 0
        self._note_counts: Counter[str] = Counter()
        self.lines = self._read_story(package.document)
        if trim and (used := [at for at, each in enumerate(self.lines) if each.text.strip()]):
            self.lines = self.lines[used[0] : used[-1] + 1]
        notes: list[Line] = []
        for kind in ("footnote", "endnote"):
            self._targets = package.targets(name := package.name_of(f"{kind}s"))
            for note in () if (root := package.find(name)) is None else root:
                notes += self._read_note(kind, note)
        self.lines += [Line([]), *notes] if notes else []
        self.texts = [each.text for each in self.lines]
        self.text = "\n".join(self.texts)
        self.starts = list(accumulate((len(each) + 1 for each in self.texts), initial=0))

    def _is_gone(self, change: Element) -> bool:
        """Return whether the element is a tracked change whose content does not count."""
        name = name_of(change)
        if name in ("del", "moveFrom", "cellDel"):
            return attribute(change, "id") not in self._rejected
        return name == "ins" and attribute(change, "id") in self._rejected

    def _is_flagged_gone(self, properties: Element | None) -> bool:
        return properties is not None and any(map(self._is_gone, properties))

    def _find_children(self, parent: Element, *names: str) -> Iterator[Element]:
        """Yield the children of these names, looking through wrappers such as content controls."""
        for node in parent:
            if (name := name_of(node)) in names:
                yield node
            elif name in _UNREAD:
                self.unread[_UNREAD[name]] += 1
            elif not (name.endswith("Pr") or name == "Fallback" or self._is_gone(node)):
                yield from self._find_children(node, *names)

    def _read_note(self, kind: str, note: Element) -> list[Line]:
        is_note = attribute(note, "type") in (None, "normal")
        lines = [each for each in self._read_story(note) if is_note and each.text.strip()]
        for line in (each for each in lines if not each.cells):
            line.fields = {"kind": "note"}
        if lines and (first := next(each for each in lines[0].pieces if each.text)).text.isspace():
            lines[0].pieces.remove(first)  # The space after the note's number.
        if lines and not lines[0].cells:
            lines[0].fields["label"] = self.note_numbers.get((f"{kind}Reference", attribute(note, "id")))
        return lines

    def _read_story(self, parent: Element) -> list[Line]:
        lines: list[Line] = []
        pieces: list[Piece] = []
        for node in self._find_children(parent, "p", "tbl", "commentRangeStart", "commentRangeEnd"):
            if name_of(node) == "tbl":
                lines += self._read_table(node)
                continue
            if name_of(node) != "p":
                pieces.append(Piece("", "anchor", node))
                continue
            drawings = self._drawings
            pieces += self._read_paragraph(node)
            if self._is_flagged_gone(child(node, "pPr", "rPr")) and (
                self._is_joined(node) or not join_pieces(pieces)
            ):
                continue
            has_picture, boxes, self._boxes = self._drawings > drawings, self._boxes, []
            # A paragraph that only holds a picture or a break is no line, so no edit can take it away.
            holds_more = (
                has_picture
                or node.find("{*}pPr/{*}sectPr") is not None
                or node.find("{*}r/{*}br") is not None
            )
            if not holds_more or join_pieces(pieces).strip():
                lines += self._split_lines(node, pieces)
                pieces = []
            else:
                pieces = [each for each in pieces if each.kind == "anchor"]
            if has_picture and lines and not boxes:
                lines[-1].fields["picture"] = True
            lines += [line for box in boxes for line in self._read_story(box)]
        return lines

    def _is_joined(self, paragraph: Element) -> bool:
        """Return whether a paragraph follows, into which this one runs once its mark is gone."""
        return name_of(next(paragraph.itersiblings("{*}p", "{*}tbl", "{*}sdt"), None)) == "p"

    def _split_lines(self, paragraph: Element, pieces: list[Piece]) -> list[Line]:
        fields, lines = self._styles.describe(paragraph), [Line([], paragraph)]
        lines[0].fields = fields
        for piece in [*pieces, Piece("\n", "mark", paragraph)]:
            if piece.text != "\n":
                lines[-1].pieces.append(piece)
                continue
            lines[-1].end, lines[-1].pieces = piece, _mark_struck(lines[-1].pieces)
            kind = "text" if fields.get("kind") == "item" else fields.get("kind", "text")
            lines.append(
                Line([], paragraph, fields=fields | {"kind": kind, "label": None, "continues": True})
            )
        self._spend(len(lines) - 1)
        return lines[:-1]

    def _read_table(self, table: Element) -> list[Line]:
        rows = [
            each
            for each in self._find_children(table, "tr")
            if not self._is_flagged_gone(child(each, "trPr"))
        ]
        cells = [self._list_cells(row) for row in rows]
        if all(len(each) <= 1 for each in cells):  # A box around paragraphs, and no table of values.
            return [line for row in cells for cell in row for line in self._read_story(cell)]
        lines: list[Line] = []
        for row, own in zip(rows, cells, strict=True):
            drawings, before = self._drawings, min(number(child(row, "trPr", "gridBefore"), 0), _MOST_COLUMNS)
            found = [TableCell(None, []) for _ in range(before)]
            for cell in own:
                above = lines[-1].cells[len(found) : len(found) + 1] if lines else []
                found += self._read_cell(cell, above, is_alone=len(own) == 1)
            pieces = [each for cell in found for each in (Piece(CELL_BREAK, "separator"), *cell.pieces)][1:]
            self._spend(len(CELL_BREAK) * len(found))
            is_header = not lines or is_on(child(row, "trPr", "tblHeader"))
            fields = {"kind": "header" if is_header else "row", "picture": self._drawings > drawings}
            lines += [Line(pieces, row, cells=found, fields=fields)] if found else []
        return lines

    def _list_cells(self, row: Element) -> list[Element]:
        return [
            each for each in self._find_children(row, "tc") if not self._is_flagged_gone(child(each, "tcPr"))
        ]

    def _read_cell(self, cell: Element, above: list[TableCell], *, is_alone: bool) -> list[TableCell]:
        """Return one cell for each column that this one covers."""
        pieces = _mark_struck(self._flatten(cell))
        _replace_pipes(pieces)
        columns = min(max(number(child(cell, "tcPr", "gridSpan"), 1), 1), _MOST_COLUMNS)
        merge = child(cell, "tcPr", "vMerge")
        is_covered = merge is not None and attribute(merge) != "restart" and not join_pieces(pieces).strip()
        if is_covered and above and self._as_source:
            pieces = above[0].pieces
        repeated = pieces if self._as_source and not is_alone else []
        self._spend(len(join_pieces(repeated)) * (columns - 1 + is_covered))
        rest = [TableCell(None, repeated, 0) for _ in range(columns - 1)]
        return [TableCell(None if is_covered else cell, pieces, columns), *rest]

    def _flatten(self, cell: Element) -> list[Piece]:
        """Return a cell's pieces on one line, with those of any table or text box inside it."""
        pieces: list[Piece] = []
        gap: Piece | None = None
        for node in self._find_children(cell, "p", "tbl"):
            if name_of(node) == "p":
                own, boxes, self._boxes = self._read_paragraph(node), self._boxes, []
                is_joined = self._is_flagged_gone(child(node, "pPr", "rPr")) and self._is_joined(node)
                parts = [(own, None if is_joined else Piece(" ", "mark", node))]
                parts += [(self._flatten(box), Piece(" ", "separator")) for box in boxes]
            else:
                rows = (
                    each
                    for each in self._find_children(node, "tr")
                    if not self._is_flagged_gone(child(each, "trPr"))
                )
                parts = [
                    (self._flatten(each), Piece("; ", "separator"))
                    for row in rows
                    for each in self._list_cells(row)
                ]
            for own, after in parts:
                if join_pieces(own):
                    pieces += [gap] if gap else []
                    gap = after
                elif pieces and not gap:
                    gap = after
                pieces += [replace(each, text=" ") if each.text == "\n" else each for each in own]
        return pieces

    def _read_paragraph(self, paragraph: Element) -> list[Piece]:
        pieces = list(self._read_inline(paragraph, None))
        # A page break parts words like a line break, and at either end of a paragraph is no line.
        words = [at for at, each in enumerate(pieces) if each.text.strip()] or [0]
        return [
            each
            for at, each in enumerate(pieces)
            if each.text != "\n"
            or words[0] < at < words[-1]
            or attribute(each.node, "type") in (None, "textWrapping")
        ]

    def _read_inline(self, parent: Element, enclosure: Enclosure | None) -> Iterator[Piece]:
        for node in parent:
            name = name_of(node)
            if name == "r":
                yield from self._read_run(node, enclosure)
            elif name in _ANCHORS:
                yield Piece("", "anchor", node)
            elif name in ("oMath", "oMathPara"):
                yield self._make_piece(
                    read_equation(node).translate(_SPACES), "equation", node, (), enclosure
                )
            elif name in ("hyperlink", "fldSimple"):
                link = _LINK_FIELD.match(attribute(node, "instr") or "")
                address = link[1] if link else self._targets.get(attribute(node, "id") or "")
                yield from self._read_inline(node, Enclosure(node, node, address))
            elif not (name.endswith("Pr") or name in ("Fallback", "rt") or self._is_gone(node)):
                yield from self._read_inline(node, enclosure)

    def _read_run(self, run: Element, enclosure: Enclosure | None) -> Iterator[Piece]:
        properties = self._styles.run_properties(child(run, "rPr"))
        looks = tuple(dict.fromkeys(look for name, look in _LOOKS.items() if is_on(properties.get(name))))
        is_hidden = is_on(properties.get("vanish"))
        for node in run:
            name, inside = name_of(node), enclosure or (self._fields[-1] if self._fields else None)
            if name in ("fldChar", "instrText"):
                self._read_field(node)
            elif name in _ANCHORS:
                if name.endswith("noteReference"):
                    self._note_counts[name] += 1
                    label = "e" * (name == "endnoteReference") + str(self._note_counts[name])
                    self.note_numbers.setdefault((name, attribute(node, "id")), label)
                yield Piece("", "anchor", node)
            elif is_hidden or name == "rPr":
                continue
            elif name in ("t", "delText"):
                yield self._make_piece(_read_text(node, properties), "text", node, looks, inside)
            elif name in _CHARACTERS:
                yield self._make_piece(_CHARACTERS[name], "character", node, looks, inside)
            elif name == "ruby":
                yield from self._read_inline(node, inside)
            elif (symbol := node if name == "sym" else node.find("{*}Choice/{*}symEx")) is not None:
                yield self._make_piece(read_symbol(symbol), "character", node, looks, inside)
            elif name in ("drawing", "pict", "object", "AlternateContent"):
                self._drawings += 1
                self._boxes += self._find_children(node, "txbxContent")

    def _read_field(self, node: Element) -> None:
        step = attribute(node, "fldCharType")
        if step == "begin":
            self._fields.append(Enclosure(node, node))
        if not self._fields:
            return
        field = self._fields.pop() if step == "end" else self._fields[-1]
        field.code.append(node)
        field.last = node
        if step == "separate" and (
            link := _LINK_FIELD.match("".join(each.text or "" for each in field.code))
        ):
            field.link = link[1]

    def _make_piece(
        self, text: str, kind: Any, node: Element, looks: tuple[Look, ...], enclosure: Enclosure | None
    ) -> Piece:
        self._spend(len(text))
        if UNKNOWN in text and UNKNOWN not in (node.text or ""):
            self.unread["symbol"] += text.count(UNKNOWN)
        if enclosure:
            enclosure.size += len(text)
        return Piece(text, kind, node, looks, enclosure)

    def _spend(self, characters: int) -> None:
        self._room -= characters
        # With some slack: the caller checks the exact length, and this only stops early.
        if self._room < -1_000:
            raise TooLong


def _read_text(node: Element, properties: dict[str, Element]) -> str:
    """Return the element's text as it is meant, with one character for each of its own."""
    text = (node.text or "").translate(_SPACES)
    if "rFonts" in properties:
        text = read_in_font(text, attribute(properties["rFonts"], "ascii"))
    position = attribute(properties.get("vertAlign"))
    return (
        superscript(text)
        if position == "superscript"
        else subscript(text)
        if position == "subscript"
        else text
    )


def _mark_struck(pieces: list[Piece]) -> list[Piece]:
    """Return the pieces with marks around each stretch of struck words."""
    if not any("struck" in each.looks for each in pieces):
        return pieces
    marked: list[Piece] = []
    for is_struck, group in groupby(pieces, lambda each: "struck" in each.looks):
        own = list(group)
        is_marked = is_struck and join_pieces(own).strip()
        marked += [Piece(STRIKE, "strike"), *own, Piece(STRIKE, "strike")] if is_marked else own
    return marked


def _replace_pipes(pieces: list[Piece]) -> None:
    """Put a broken bar for each bar in a cell that would read as the cell's end."""
    text, at = SEPARATOR.sub("¦", join_pieces(pieces)), 0
    for piece in pieces:
        piece.text = text[at : (at := at + len(piece.text))]
