"""Writes an edited text into the Word file that it came from, as tracked changes."""

from copy import deepcopy
from itertools import accumulate

from redraft.exchange.word.edit_paragraph import InlineEditor, Unplaceable, find_usual
from redraft.exchange.word.elements import (
    Element,
    add,
    ancestor,
    attribute,
    child,
    copy_properties,
    descendants,
    make,
    name_of,
    parent_of,
)
from redraft.exchange.word.layout import list_blocks
from redraft.exchange.word.package import Package
from redraft.exchange.word.pieces import Line, Piece, join_pieces
from redraft.exchange.word.read_lines import Projection
from redraft.exchange.word.revisions import Revisions
from redraft.layout.word_lines import CELL_BREAK, cell_spans, choose_model_line, count_cells, match_word_lines
from redraft.text.authorship import Authorship
from redraft.text.diff import Change

_MERGED = "it puts words in a cell that is merged with another"


class UnplacedEdit(Exception):
    """An edit that the file cannot take, with the old and new lines and the reason."""

    def __init__(self, old: str, new: str, reason: str) -> None:
        super().__init__(reason)
        self.old, self.new, self.reason = old, new, reason


def edit_in_place(
    package: Package, projection: Projection, final: str, revisions: Revisions, authorship: Authorship
) -> list[str]:
    """Track the changes from the file's text to `final`, and return the old words of edited fields."""
    editor = _Editor(projection, final, InlineEditor(revisions, authorship))
    editor.edit()
    for root in package.stories():
        _update_fallbacks(root, revisions)
    return editor.inline.edited_fields


class _Editor:
    def __init__(self, projection: Projection, final: str, inline: InlineEditor) -> None:
        self.inline, self._revisions = inline, inline.revisions
        self._lines, self._old, self._old_starts = projection.lines, projection.texts, projection.starts
        self._new = final.split("\n")
        self._new_starts = list(accumulate((len(each) + 1 for each in self._new), initial=0))
        self._blocks = list(list_blocks(projection))
        self._usual = [find_usual(each.pieces) for each in self._lines]

    def edit(self) -> None:
        groups = match_word_lines(self._old, self._new, self._blocks, self._adjoin)
        # Insertions first, while the paragraphs beside them are whole and their runs not deleted.
        for group in sorted(groups, key=lambda each: each.old_start < each.old_end):
            a, b, c, d = group
            try:
                if a == b:
                    self._insert_lines(group)
                elif c == d:
                    self._delete_lines(group)
                elif self._old[a:b] != self._new[c:d]:
                    (self._edit_row if self._lines[a].cells else self._edit_paragraphs)(group)
            except Unplaceable as error:
                raise UnplacedEdit("\n".join(self._old[a:b]), "\n".join(self._new[c:d]), str(error)) from None

    def _adjoin(self, group: Change) -> bool:
        """Return whether the lines' paragraphs follow each other, with no picture or section between."""
        nodes = list(dict.fromkeys(each.node for each in self._lines[group.old_start : group.old_end]))
        return all(
            first is not None
            and second is next(first.itersiblings("{*}p", "{*}tbl", "{*}sdt"), False)
            and child(first, "pPr", "sectPr") is None
            for first, second in zip(nodes, nodes[1:], strict=False)  # noqa: RUF007
        )

    def _author_of(self, a: int, b: int, c: int, d: int) -> str:
        """Return who put in, or else took out, these whole lines."""
        old, new = self._old_starts, self._new_starts
        return self.inline.authorship.of(Change(old[a], old[b], new[c], new[d]))[c < d]

    def _edit_paragraphs(self, group: Change) -> None:
        a, b, c, d = group
        if (end := self._lines[b - 1].end) is None or end.node is None:
            return
        pieces = [each for line in self._lines[a:b] for each in (*line.pieces, line.end) if each][:-1]
        starts = self._old_starts[a], self._new_starts[c]
        self.inline.rewrite(pieces, "\n".join(self._new[c:d]), starts, end.node)

    def _edit_row(self, group: Change) -> None:
        line, new, at = (
            self._lines[group.old_start],
            self._new[group.new_start],
            self._old_starts[group.old_start],
        )
        for cell, (start, end) in zip(line.cells, cell_spans(new), strict=True):
            old = join_pieces(cell.pieces)
            if old.strip() != new[start:end]:
                if cell.node is None or (paragraph := next(descendants(cell.node, "p"), None)) is None:
                    raise Unplaceable(_MERGED)
                lead = old[: len(old) - len(old.lstrip())]
                text = lead + new[start:end] + old[len(lead) + len(old.strip()) :]
                starts = at, self._new_starts[group.new_start] + start - len(lead)
                self.inline.rewrite(list(cell.pieces), text, starts, paragraph)
            at += len(old) + len(CELL_BREAK)

    def _delete_lines(self, group: Change) -> None:
        a, b, c, _ = group
        # The last lines of a paragraph take the line break before them, and leave its mark.
        opening = self._lines[a - 1].end if a and self._blocks[a].continues else None
        for at in range(a, b):
            line, author = self._lines[at], self._author_of(at, at + 1, c, c)
            if line.node is None:
                continue
            if line.cells:
                self._delete_row(line.node, author)
                continue
            end = line.end
            if end and end.kind == "mark" and opening:
                end, opening = opening, None
            elif (
                end
                and end.kind == "mark"
                and next(descendants(line.node, "drawing", "pict", "object"), None) is not None
            ):
                end = None
            self.inline.delete([*line.pieces, *filter(None, [end])], author)

    def _delete_row(self, row: Element, author: str) -> None:
        for node in list(descendants(row, "t", "tab", "br", "sym", "noBreakHyphen")):
            run = parent_of(node)
            if run.tag == row.tag.removesuffix("tr") + "r" and name_of(parent_of(run)) not in (
                "del",
                "moveFrom",
            ):
                self._revisions.delete(node, author)
        for paragraph in descendants(row, "p"):
            self._revisions.flag_mark(paragraph, "del", author)
        self._revisions.flag_row(row, "del", author)

    def _insert_lines(self, group: Change) -> None:
        at = group.old_start
        previous = next(
            (each for each in reversed(self._lines[max(0, at - 2) : at]) if each.node is not None), None
        )
        following = next((each for each in self._lines[at : at + 1] if each.node is not None), None)
        if following and at and self._lines[at - 1].node is None:  # After the blank line, it opens the notes.
            previous = None
        latest: Element | None = None
        for number in range(group.new_start, group.new_end):
            text, author = self._new[number], self._author_of(at, at, number, number + 1)
            model = choose_model_line(self._blocks, at, text)
            usual = None if model is None else self._usual[model]
            if (
                previous
                and previous.end
                and previous.end.kind == "character"
                and previous.end.node is not None
            ):
                self.inline.insert_before(previous.end.node, f"\n{text}", self._usual[at - 1], author)
            elif model is not None and self._lines[model].cells:
                row = self._make_row(self._lines[model], text, author)
                latest = self._place_row(row, latest, previous, following)
            else:
                paragraph = self._make_paragraph(
                    None if model is None else self._lines[model], text, usual, author
                )
                latest = self._place_paragraph(
                    paragraph, latest, previous, following, is_blank=not text.strip()
                )

    def _make_paragraph(self, model: Line | None, text: str, usual: Piece | None, author: str) -> Element:
        like = next(each.node for each in (model, *self._lines) if each and each.node is not None)
        return self._fill_paragraph(like if model else None, like, text, usual, author)

    def _fill_paragraph(
        self, model: Element | None, like: Element, text: str, usual: Piece | None, author: str
    ) -> Element:
        paragraph = make(like, "p")
        if (properties := copy_properties(child(model, "pPr"), "sectPr", "pageBreakBefore")) is not None:
            paragraph.append(properties)
        if text:
            paragraph.append(self.inline.make_insertion(paragraph, text, usual, author))
        self._revisions.flag_mark(paragraph, "ins", author)
        return paragraph

    def _make_row(self, model: Line, text: str, author: str) -> Element:
        assert model.node is not None
        if count_cells(text) != len(model.cells):
            raise Unplaceable("it changes the number of a table's columns")
        row, cells = make(model.node, "tr"), descendants(model.node, "tc")
        if (properties := copy_properties(child(model.node, "trPr"), "tblHeader")) is not None:
            row.append(properties)
        own = iter([each for each in cells if ancestor(each, "tr") is model.node])
        skipped = len(model.cells) - sum(
            each.columns for each in model.cells if each.columns > 1 or each.node is not None
        )
        has_offset = child(model.node, "trPr", "gridBefore") is not None
        for column, (cell, span) in enumerate(zip(model.cells, cell_spans(text), strict=True)):
            is_real = cell.columns and not (has_offset and cell.node is None and column < skipped)
            if (like := next(own, None) if is_real else None) is None:
                if span[0] < span[1]:
                    raise Unplaceable(_MERGED)
                continue
            new = add(row, "tc")
            if (properties := copy_properties(child(like, "tcPr"), "vMerge", "cellIns")) is not None:
                new.append(properties)
            new.append(
                self._fill_paragraph(
                    child(like, "p"), like, text[slice(*span)], find_usual(cell.pieces), author
                )
            )
        self._revisions.flag_row(row, "ins", author)
        return row

    def _place_row(
        self, row: Element, latest: Element | None, previous: Line | None, following: Line | None
    ) -> Element:
        if latest is not None and name_of(latest) == "tr":
            latest.addnext(row)
        elif latest is None and previous and previous.cells and previous.node is not None:
            previous.node.addnext(row)
        elif following and following.cells and following.node is not None:
            following.node.addprevious(row)
        else:
            raise Unplaceable("it parts a row from its table")
        return row

    def _place_paragraph(
        self,
        paragraph: Element,
        latest: Element | None,
        previous: Line | None,
        following: Line | None,
        *,
        is_blank: bool,
    ) -> Element | None:
        """Put the paragraph between two lines, and return it. A blank line in a table is left out."""
        before = latest if latest is not None else previous.node if previous else None
        after = following.node if following else None
        before, after = (
            ancestor(each, "tbl") if each is not None and name_of(each) == "tr" else each
            for each in (before, after)
        )
        if before is not None and before is after:
            if is_blank:
                return latest
            raise Unplaceable("it puts a paragraph between the rows of a table")
        # A text box's lines follow the paragraph that it hangs from, so there the later line shows the place.
        boxes = [None if each is None else ancestor(each, "txbxContent") for each in (before, after)]
        if after is not None and (before is None or (boxes[0] is not boxes[1] and latest is None)):
            after.addprevious(paragraph)
        elif before is not None:
            before.addnext(paragraph)
        return paragraph


def _update_fallbacks(root: Element, revisions: Revisions) -> None:
    """Copy each edited text box over the second copy of it that Word keeps for older programs."""
    for alternatives in descendants(root, "AlternateContent"):
        chosen, older = (
            [] if each is None else list(descendants(each, "txbxContent"))
            for each in (child(alternatives, "Choice"), child(alternatives, "Fallback"))
        )
        for box, copy in zip(chosen, older, strict=False):
            if any(attribute(each, "id") in revisions.ids for each in descendants(box, "ins", "del")):
                copy[:] = [deepcopy(each) for each in box]
