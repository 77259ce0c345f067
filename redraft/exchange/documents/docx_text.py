"""Reads the text of a Word file, with its tracked changes accepted.

The XML is streamed: as a tree, a file within the limit on size could take gigabytes.
"""

import zipfile
import zlib
from collections.abc import Callable
from typing import BinaryIO
from xml.parsers import expat

from redraft.exchange.errors import TooLong, Unreadable, reject_zip_bomb

_MAX_DEPTH = 256
_DAMAGED = "is damaged, or is not a Word file. Open it and save it again as .docx"
_REMOVED = ("del", "moveFrom")
_SKIPPED = (*_REMOVED, "Fallback", "rt", "pPrChange", "rPrChange", "trPrChange", "tcPrChange")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_CONTAINERS = ("p", "tc", "tr", "txbxContent")


def read_docx(file: BinaryIO, most: int) -> str:
    """Return the text of the body, and then of any footnotes and endnotes.

    A table's row is a line, with | between its cells.
    """
    try:
        with zipfile.ZipFile(file) as archive:
            reject_zip_bomb(archive)
            notes = [
                name for name in ("word/footnotes.xml", "word/endnotes.xml") if name in archive.namelist()
            ]
            body, *rest = (_part_text(archive, name, most) for name in (_main_part(archive), *notes))
    except (zipfile.BadZipFile, zlib.error, expat.ExpatError, LookupError, ValueError, EOFError, OSError):
        raise Unreadable(_DAMAGED) from None
    except RuntimeError:  # A password on the zip itself, or a feature of zip that Word never uses.
        raise Unreadable(_DAMAGED) from None
    return "\n\n".join([body, *filter(None, map(str.strip, rest))])


def _main_part(archive: zipfile.ZipFile) -> str:
    targets = []

    def relationship(_: str, attributes: dict[str, str]) -> None:
        if attributes.get("Type", "").endswith("/officeDocument"):
            targets.append(attributes["Target"].lstrip("/"))

    _parse(archive, "_rels/.rels", relationship)
    if not targets[0].startswith("word/"):
        raise Unreadable("is another kind of Office file. Save its text as .docx or .txt")
    return targets[0]


def _part_text(archive: zipfile.ZipFile, name: str, most: int) -> str:
    reader = _Reader(most)
    _parse(archive, name, reader.start, reader.end, reader.characters)
    return reader.text.removesuffix("\n")


def _parse(
    archive: zipfile.ZipFile,
    name: str,
    start: Callable[[str, dict[str, str]], None],
    end: Callable[[str], None] | None = None,
    characters: Callable[[str], None] | None = None,
) -> None:
    def refuse(*_: object) -> None:
        raise Unreadable(_DAMAGED)

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = refuse  # Word writes none, and entities can multiply without limit.
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = characters
    with archive.open(name) as part:
        while chunk := part.read(1 << 20):
            parser.Parse(chunk)
    parser.Parse(b"", True)


class _Container:
    """An open paragraph, cell, row or text box, with its text so far."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.removed = False
        """Whether a tracked change deletes it. For a paragraph, that deletes only the mark that ends it."""


class _Reader:
    """The XML parser's handlers, which collect the visible text of one part of the file."""

    def __init__(self, most: int) -> None:
        self._chars_left = most + 1
        self._path = ["", "", ""]
        self._open = [_Container()]
        self._skip_depth: int | None = None

    @property
    def text(self) -> str:
        return "".join(self._open[0].parts)

    def start(self, name: str, attributes: dict[str, str]) -> None:
        tag, path = name.rpartition(" ")[2], self._path
        path.append(tag)
        if len(path) > _MAX_DEPTH:
            raise Unreadable(_DAMAGED)
        if self._skip_depth is not None:
            return
        if tag == "cellDel" or (tag in _REMOVED and (path[-2] == "trPr" or path[-3:-1] == ["pPr", "rPr"])):
            self._open[-1].removed = True
        elif tag in _SKIPPED:
            self._skip_depth = len(path)
        elif tag == "vanish" and path[-3] == "r" and not {"0", "false", "off"} & {*attributes.values()}:
            self._skip_depth = len(path) - 2
        elif tag in _CONTAINERS:
            self._open.append(_Container())
        elif tag in _CHARACTERS and path[-2] == "r":
            self._write(_CHARACTERS[tag])

    def end(self, _: str) -> None:
        tag = self._path.pop()
        if self._skip_depth is not None:
            if len(self._path) < self._skip_depth:
                self._skip_depth = None
        elif tag in _CONTAINERS:
            self._close(tag, self._open.pop())

    def characters(self, text: str) -> None:
        if self._skip_depth is None and self._path[-1] == "t":
            self._write(text)

    def _close(self, tag: str, container: _Container) -> None:
        text, parent = "".join(container.parts), self._open[-1].parts
        if tag == "p":
            parent.append(text)
            self._write("" if container.removed else "\n")
        elif tag == "txbxContent":
            parent.append(f"\n{text}")
        elif not container.removed:
            parent.append(" | ".join(container.parts) + "\n" if tag == "tr" else " ".join(text.split()))

    def _write(self, text: str) -> None:
        self._chars_left -= len(text)
        if self._chars_left < 0:
            raise TooLong
        self._open[-1].parts.append(text)
