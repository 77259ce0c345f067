"""Applies edits to a text, and maps places in the result back to the original."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from redraft.text.words import Span

Edit = tuple[int, int, str]
"""A stretch of the original, and what stands in its place."""


class RewrittenText:
    """An edited text that records where each of its characters came from."""

    def __init__(self, original: str, edits: Iterable[Edit]) -> None:
        """Apply the edits, which are in order and do not overlap."""
        self._starts: list[int] = []
        self._origins: list[tuple[int, int, bool]] = []
        pieces, at, length = [], 0, 0
        for start, end, text in [*edits, (len(original), len(original), "")]:
            for piece, origin in ((original[at:start], (at, start, True)), (text, (start, end, False))):
                if piece:
                    self._starts.append(length)
                    self._origins.append(origin)
                    pieces.append(piece)
                    length += len(piece)
            at = end
        self.text = "".join(pieces)

    def origin(self, span: Span) -> Span:
        """Return where a stretch of the new text was in the original."""
        first = bisect_right(self._starts, span[0]) - 1
        last = max(first, bisect_left(self._starts, span[1]) - 1)
        start, _, is_copied = self._origins[first]
        start += span[0] - self._starts[first] if is_copied else 0
        opening, end, is_copied = self._origins[last]
        return start, opening + span[1] - self._starts[last] if is_copied else end
