"""Reads the text of a PDF, and joins its printed lines into paragraphs again."""

import logging
import re
from itertools import pairwise
from typing import BinaryIO

from redraft.exchange.errors import MAX_BYTES, UNPACKS_TOO_LARGE, TooLong, Unreadable
from redraft.records.wording import format_count

_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\0": None})
_LIST_ITEM = re.compile(r"[-•▪◦*–\uf0b7]\s|\(?\w{1,2}[.)]\s")
_SENTENCE_END = re.compile(r"[.!?:。][\"'”’)\]]*$")
_FULL_LINE = 0.75
_NARROWEST = 30

# pypdf reports each flaw that it works around, which would reach a user's terminal.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def read_pdf(file: BinaryIO, most: int) -> tuple[str, str | None]:
    """Return the text, and a note if some pages have none."""
    from pypdf.errors import LimitReachedError

    try:
        pages = _read_pages(file, most)
    except (Unreadable, TooLong):
        raise
    except LimitReachedError:
        raise Unreadable("has a part that unpacks past the limit. Save its text as a new file") from None
    except Exception:  # On a damaged file pypdf raises almost any built-in error.
        raise Unreadable("is damaged, or is not a PDF. Export it again, or save its text as .txt") from None
    blank = [number for number, page in enumerate(pages, 1) if not page.strip()]
    if len(blank) == len(pages):
        raise Unreadable("has no text, so it may be a scan. Run text recognition (OCR) on it first")
    note = None
    if blank:
        listed = ", ".join(map(str, blank[:10])) + ("…" if blank[10:] else "")
        note = f"has no text on {format_count(len(blank), 'page')} ({listed}). A scanned page is not read"
    return _unwrap_lines("\n".join(page.strip() for page in pages).translate(_LIGATURES)), note


def _read_pages(file: BinaryIO, most: int) -> list[str]:
    from pypdf import PdfReader

    reader = PdfReader(file)
    # Many a PDF is encrypted only to restrict editing, and opens with no password.
    if reader.is_encrypted and not reader.decrypt(""):
        raise Unreadable("is encrypted with a password. Save a copy without one")
    pages, characters, unpacked = [], 0, 0
    for page in reader.pages:
        contents = page.get_contents()
        unpacked += 0 if contents is None else len(contents.get_data())
        if unpacked > MAX_BYTES:
            raise Unreadable(UNPACKS_TOO_LARGE)
        pages.append(page.extract_text())
        characters += len("".join(pages[-1].split()))
        if characters > most:
            raise TooLong
    return pages


def _unwrap_lines(text: str) -> str:
    """Join the lines that were wrapped at the page's edge.

    Checks read a sentence at a time, and a line break would end one.
    """
    lines = [line.strip() for line in text.split("\n")]
    widths = sorted(map(len, lines))
    full = max(_NARROWEST, _FULL_LINE * widths[len(widths) * 9 // 10])
    parts = [lines[0]]
    for line, following in pairwise(lines):
        runs_on = following[:1].islower() or not _SENTENCE_END.search(line)
        wrapped = following and len(line) >= full and runs_on and not _LIST_ITEM.match(following)
        parts += [("" if re.search(r"\w-$", line) else " ") if wrapped else "\n", following]
    return "".join(parts)
