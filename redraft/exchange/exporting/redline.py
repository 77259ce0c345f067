"""Merges two versions of a text into a stream of kept, deleted and inserted pieces, with comment edges."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from redraft.text.diff import Change, find_changes
from redraft.text.words import Span

ChangeKind = Literal["kept", "deleted", "inserted"]

_LINE_END = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
_FORBIDDEN = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Comment(NamedTuple):
    text: str
    author: str
    span: Span | None = None
    """The text that it is about. None puts it on the first paragraph."""
    on_final: bool = False
    """Whether the span is in the final text, rather than in the original."""


class RedlinePiece(NamedTuple):
    text: str
    fate: ChangeKind


class CommentEdge(NamedTuple):
    """The start or end of the text that a comment is about."""

    comment: int
    opens: bool


def clean_for_word(text: str) -> str:
    """Return the text as Word can hold it: one kind of line end, and U+FFFD for what XML forbids."""
    return _FORBIDDEN.sub("\ufffd", _LINE_END.sub("\n", text))


def redline(original: str, final: str, comments: Sequence[Comment]) -> Iterator[RedlinePiece | CommentEdge]:
    """Yield the kept, deleted and inserted pieces in order, with the comments' edges between them.

    Without its inserted pieces this is `clean_for_word(original)`, and without its deleted ones the final
    text.
    """
    old, new = _Side(original), _Side(final)
    for number, comment in enumerate(comments):
        # An empty original has no words to hold a comment.
        side = new if comment.on_final or not old.text.strip() else old
        side.anchor(number, comment.span if comment.on_final == (side is new) else None)
    stream = list(_merge_sides(old, new))
    yield from stream
    # A comment with no text to attach to gets an empty range at the end.
    placed = {each.comment for each in stream if isinstance(each, CommentEdge)}
    for number in sorted(set(range(len(comments))) - placed):
        yield from (CommentEdge(number, True), CommentEdge(number, False))


class _Side:
    """One version of the text, with the positions at which comments open and close."""

    def __init__(self, text: str) -> None:
        self.text = clean_for_word(text)
        self.opening: dict[int, list[CommentEdge]] = defaultdict(list)
        self.closing: dict[int, list[CommentEdge]] = defaultdict(list)
        self._dropped = [match.start() for match in re.finditer("\r\n", text)]

    def anchor(self, number: int, span: Span | None) -> None:
        if span is None:
            first = re.search(r"\S.*", self.text)
            start, end = first.span() if first else (0, len(self.text))
        else:
            start, end = (min(at - bisect_left(self._dropped, at), len(self.text)) for at in span)
        if start == end:  # A point between two characters takes one of them.
            start, end = (start - 1, end) if start else (0, min(1, len(self.text)))
        if start < end:
            self.opening[start].append(CommentEdge(number, True))
            self.closing[end].append(CommentEdge(number, False))


def _merge_sides(old: _Side, new: _Side) -> Iterator[RedlinePiece | CommentEdge]:
    cuts = {side: sorted({*side.opening, *side.closing}) for side in (old, new)}

    def split_at_edges(
        fate: ChangeKind, size: int, *starts: tuple[_Side, int]
    ) -> Iterator[RedlinePiece | CommentEdge]:
        inner = {
            cut - at
            for side, at in starts
            for cut in cuts[side][bisect_right(cuts[side], at) : bisect_left(cuts[side], at + size)]
        }
        text, origin = starts[0][0].text, starts[0][1]
        for start, end in pairwise(sorted({0, size, *inner})):
            yield from (edge for side, at in starts for edge in side.opening.get(at + start, ()))
            yield RedlinePiece(text[origin + start : origin + end], fate)
            yield from (edge for side, at in starts for edge in side.closing.get(at + end, ()))

    i = j = 0
    last = Change(len(old.text), len(old.text), len(new.text), len(new.text))
    for a, b, c, d in [*find_changes(old.text, new.text), last]:
        yield from split_at_edges("kept", a - i, (old, i), (new, j))
        yield from split_at_edges("deleted", b - a, (old, a))
        yield from split_at_edges("inserted", d - c, (new, c))
        i, j = b, d
