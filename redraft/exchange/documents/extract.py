"""The text that a reader takes from a file, with its places and its warnings."""

from collections.abc import Iterable, Mapping
from typing import Any

from redraft.exchange.errors import TooLong
from redraft.layout.word_lines import CELL_BREAK, SEPARATOR
from redraft.records.wording import format_count, join_words

_LONGEST_PLACE = 80


class Extract:
    """A text under construction, which refuses to grow past its limit."""

    def __init__(self, most: int) -> None:
        self.most = most
        self.places: list[tuple[int, str]] = []
        self.notes: list[str] = []
        """What was guessed or could not be read, worded to follow the file's name."""
        self.upload: dict[str, Any] = {}
        """The fields of the `Upload`, should the file be a draft."""
        self._parts: list[str] = []
        self._length = 0

    @property
    def text(self) -> str:
        return "".join(self._parts)

    def write(self, text: str, place: str | None = None, *, after: str = "\n") -> None:
        """Add text, parted from any before it by `after`. With `place`, that page or heading starts here."""
        gap = after if self._parts else ""
        if place and (not self.places or self.places[-1][1] != place):
            self.places.append((self._length + len(gap), place))
        self._parts += [gap, text]
        self._length += len(gap) + len(text)
        if self._length > self.most:
            raise TooLong

    def write_row(self, cells: Iterable[str]) -> None:
        """Add a table's row as a line, unless it is empty."""
        texts, size = [], self._length
        for cell in cells:
            texts.append(SEPARATOR.sub("¦", " ".join(cell.split())))
            # Merged cells repeat their text, so a small file can make a huge row.
            if (size := size + len(texts[-1]) + 1) > self.most:
                raise TooLong
        if any(texts):
            self.write(CELL_BREAK.join(texts))

    def note_unread(self, counts: Mapping[str, int], remedy: str) -> None:
        if listed := [format_count(count, noun) for noun, count in counts.items() if count]:
            self.notes.append(f"has {join_words(listed)} that could not be read. {remedy}")


def name_heading(text: str) -> str:
    """Return a heading as the name of a place."""
    words = " ".join(text.split())
    return f"under “{words[:_LONGEST_PLACE]}{'…' * (len(words) > _LONGEST_PLACE)}”"
