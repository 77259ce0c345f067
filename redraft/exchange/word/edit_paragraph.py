"""Makes tracked edits to the words of a paragraph or a cell, keeping the formatting around them."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import accumulate

from redraft.exchange.word.elements import (
    Element,
    ancestor,
    attribute,
    child,
    copy_properties,
    descendants,
    is_properties,
    make,
    name_of,
    parent_of,
    remove,
)
from redraft.exchange.word.pieces import Piece, join_pieces
from redraft.exchange.word.revisions import Revisions, cut_pieces, make_runs, set_property
from redraft.text.authorship import Authorship
from redraft.text.diff import Change, find_mixed_changes

_STRUCK = re.compile(r"~~([^~\n]+)~~")
_SCRIPTS = {"superscript": "⁰¹²³⁴⁵⁶⁷⁸⁹", "subscript": "₀₁₂₃₄₅₆₇₈₉"}
_SCRIPT = re.compile(f"({'|'.join(f'[{digits}]+' for digits in _SCRIPTS.values())})")
_WRAPPERS = ("r", "ins", "del", "moveTo")
_IN_RUNS = ("text", "character")


class Unplaceable(Exception):
    """An edit that cannot be made in the file. The message says why, and follows "since"."""


class InlineEditor:
    def __init__(self, revisions: Revisions, authorship: Authorship) -> None:
        self.revisions = revisions
        self.authorship = authorship
        self.edited_fields: list[str] = []
        """The old words of each edited field, which Word may work out afresh."""

    def rewrite(self, pieces: list[Piece], new: str, starts: tuple[int, int], end: Element) -> None:
        """Edit the pieces to read as `new`. `starts` says where both are in the whole texts.

        `end` is the paragraph, or the line break, that new words go into or before if there are no pieces.
        """

        def in_whole(change: Change) -> Change:
            return Change(*(starts[side // 2] + offset for side, offset in enumerate(change)))

        changes = _plan_changes(pieces, new, lambda each: self.authorship.is_shared(in_whole(each)))
        usual = find_usual(pieces) if changes else None
        # From the end, so that the earlier offsets hold.
        for a, b, c, d in reversed(changes):
            first = cut_pieces(pieces, a)
            last = cut_pieces(pieces, b) if a < b else first
            old = pieces[first:last]
            if len(join_pieces(pieces[:first])) != a or len(join_pieces(old)) != b - a:
                raise Unplaceable("it changes part of an equation, or of a table inside a table")
            remover, writer = self.authorship.of(in_whole(Change(a, b, c, d)))
            model = max(
                (each for each in old if each.kind in _IN_RUNS),
                key=lambda each: len(each.text.strip()),
                default=None,
            )
            if model and c < d and model.enclosure:
                model.enclosure.size += d - c
                self.edited_fields += [join_pieces(old)] * (
                    model.enclosure.link is None and bool(model.enclosure.code)
                )
            self.delete(old, remover)
            if c < d and model and model.node is not None:
                self._put(new[c:d], model, writer, self._open_after(model.node))
            elif c < d:
                self._insert(new[c:d], pieces[:first], pieces[last:], usual, writer, end)
            pieces[first:last] = []

    def delete(self, pieces: Sequence[Piece], author: str) -> None:
        for piece in pieces:
            if piece.kind in ("equation", "separator"):
                raise Unplaceable("it changes an equation, or a table inside a table")
            if piece.node is None or piece.kind == "anchor":
                continue
            if piece.kind == "mark":
                if child(piece.node, "pPr", "sectPr") is None:
                    self.revisions.flag_mark(piece.node, "del", author)
                continue
            self.revisions.delete(piece.node, author)
            if field := piece.enclosure:
                field.size -= len(piece.text)
                # Or Word would bring the deleted words back when it refreshes the field.
                if not field.size and attribute(field.last, "fldCharType") == "end":
                    for node in field.code:
                        self.revisions.delete(node, author)
                    field.code = []

    def _insert(
        self,
        text: str,
        before: list[Piece],
        after: list[Piece],
        usual: Piece | None,
        author: str,
        end: Element,
    ) -> None:
        """Put in words that replace none. They stay out of a link beside them, and after a note's mark."""
        left, right = (
            next((each for each in side if each.text and each.kind != "strike"), None)
            for side in (reversed(before), after)
        )
        is_apart = text[0].isspace() or (left is not None and left.text[-1].isspace())
        is_inside = left and right and (left.enclosure, left.looks) == (right.enclosure, right.looks)
        model = usual if is_apart and not is_inside else left or right
        if left and left.kind != "mark" and left.node is not None:
            if left.enclosure and not (right and right.enclosure is left.enclosure):
                node, model = left.enclosure.last, usual
                node = node if ancestor(node, "p") is ancestor(left.node, "p") else left.node
            else:
                node = left.node
            for piece in after if is_apart else ():
                if piece.text or name_of(piece.node) == "commentRangeStart":
                    break
                is_here = piece.node is not None and ancestor(piece.node, "p") is ancestor(node, "p")
                node = piece.node if is_here and piece.node is not None and node is left.node else node
            place = self._open_after(node)
        elif right and right.kind != "mark" and right.node is not None:
            node, model = (right.enclosure.first, usual) if right.enclosure else (right.node, right)
            place = self._open_before(
                node if ancestor(node, "p") is ancestor(right.node, "p") else right.node
            )
        elif name_of(holder := right.node if right and right.node is not None else end) == "p":
            holder.append(place := make(holder, "proofErr"))
        else:
            place = self._open_before(end)
        self._put(text, model, author, place)

    def insert_before(self, node: Element, text: str, model: Piece | None, author: str) -> None:
        """Put words before an element of a run, with line breaks for their line ends."""
        place = self._open_before(node)
        place.addprevious(self.make_insertion(place, text, model, author))
        remove(place)

    def _open_after(self, node: Element) -> Element:
        """Return a placeholder that stands after the node, outside its run and any tracked change."""
        self.revisions.split_after(node, holder_of(node)).addnext(place := make(holder_of(node), "proofErr"))
        return place

    def _open_before(self, node: Element) -> Element:
        self.revisions.split_before(node, holder_of(node)).addprevious(
            place := make(holder_of(node), "proofErr")
        )
        return place

    def _put(self, text: str, model: Piece | None, author: str, place: Element) -> None:
        """Put the words in the placeholder's place. A line end in them splits the paragraph."""
        for at, line in enumerate(text.split("\n")):
            if at:
                self._split_paragraph(place, author)
            if line:
                place.addprevious(self.make_insertion(place, line, model, author))
        remove(place)

    def _split_paragraph(self, place: Element, author: str) -> None:
        paragraph = ancestor(place, "p")
        assert paragraph is not None
        if ancestor(place, "sdt") is not ancestor(paragraph, "sdt"):
            raise Unplaceable("it splits a paragraph inside a content control")
        top, first = self.revisions.split_before(place, paragraph), make(paragraph, "p")
        if (properties := copy_properties(child(paragraph, "pPr"), "sectPr")) is not None:
            first.append(properties)
        first.extend(reversed([each for each in top.itersiblings(preceding=True) if not is_properties(each)]))
        paragraph.addprevious(first)
        self.revisions.flag_mark(first, "ins", author)

    def make_insertion(self, like: Element, text: str, model: Piece | None, author: str) -> Element:
        """Return the text as inserted runs, formatted like the model but for what the text itself says."""
        run = model.node.getparent() if model and model.node is not None and model.kind in _IN_RUNS else None
        own = copy_properties(child(run, "rPr"), "vertAlign", "strike", "dstrike", "rtl")
        base = make(like, "rPr") if own is None else own
        for each in list(descendants(base, "rFonts", "rStyle")):
            is_link = model and model.enclosure and model.enclosure.link and like.getparent() is None
            if (
                is_link
                or attribute(each, "ascii") in ("Symbol", "Wingdings")
                or "Ref" in (attribute(each) or "")
            ):
                remove(each)
        insertion = self.revisions.make(like, "ins", author)
        for at, stretch in enumerate(_STRUCK.split(text)):
            for part in filter(None, _SCRIPT.split(stretch)):
                properties = copy_properties(base)
                assert properties is not None
                if at % 2:
                    set_property(properties, make(like, "strike"))
                for position, digits in _SCRIPTS.items():
                    if part[0] in digits:
                        set_property(properties, make(like, "vertAlign", val=position))
                        part = part.translate(str.maketrans(digits, "0123456789"))
                insertion.extend(make_runs(like, part, properties))
        return insertion


def holder_of(node: Element) -> Element:
    """Return the paragraph, link or control that holds the node's run, outside any tracked change."""
    holder = parent_of(node)
    while name_of(holder) in _WRAPPERS:
        holder = parent_of(holder)
    return holder


def find_usual(pieces: Sequence[Piece]) -> Piece | None:
    """Return a piece with the formatting that most of the words have, outside links and fields."""
    plain = [each for each in pieces if each.kind == "text" and not each.enclosure]
    sizes: Counter[object] = Counter()
    for piece in plain:
        sizes[piece.looks] += len(piece.text)
    return max(plain, key=lambda each: (sizes[each.looks], len(each.text)), default=None)


def _plan_changes(pieces: list[Piece], new: str, is_shared: Callable[[Change], bool]) -> list[Change]:
    """Return the changes to make: phrases, but single words where a phrase has several looks or authors."""
    edges = accumulate((len(each.text) for each in pieces), initial=0)
    spans = [(start, start + len(piece.text), piece) for start, piece in zip(edges, pieces, strict=False)]

    def needs_words(change: Change) -> bool:
        inside = (each for start, end, each in spans if change.old_start < end and start < change.old_end)
        return len({(each.looks, each.enclosure, each.kind) for each in inside}) > 1 or is_shared(change)

    marks = [(start, end) for start, end, each in spans if each.kind == "strike"]
    struck = [(first[0], last[1]) for first, last in zip(marks[::2], marks[1::2], strict=True)]
    return _widen_over(find_mixed_changes(join_pieces(pieces), new, needs_words), struck)


def _widen_over(changes: list[Change], stretches: list[tuple[int, int]]) -> list[Change]:
    """Return the changes, grown so that a stretch of struck words is replaced whole or not at all."""
    for start, end in stretches:
        touching = [at for at, each in enumerate(changes) if each.old_start < end and start < each.old_end]
        if touching:
            first, last = changes[touching[0]], changes[touching[-1]]
            before, after = max(0, first.old_start - start), max(0, end - last.old_end)
            whole = Change(
                first.old_start - before, last.old_end + after, first.new_start - before, last.new_end + after
            )
            changes = [*changes[: touching[0]], whole, *changes[touching[-1] + 1 :]]
    return changes
