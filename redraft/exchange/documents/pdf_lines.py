"""Reads the printed lines of a PDF's pages, with superscripts, struck words and columns told apart."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from threading import Lock
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from redraft.exchange.errors import TooLong
from redraft.layout.word_lines import CELL_BREAK
from redraft.text.superscripts import strike, subscript, superscript

# PDFium is not safe to use from two threads.
_PDFIUM = Lock()
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_MATH_FONT = re.compile(rb"CMEX|CMMI|Math|MTEX|MT-?Extra", re.IGNORECASE)
_LIST_MARK = re.compile(r"[-•▪◦*–\uf0b7]|\(?\w{1,3}[.)]|[\d.]{1,8}")
_WORDS = re.compile(r"[^\W\d]{3} [^\W\d]{3}")
_BROKEN_HYPHEN = (0x2, 0xAD, 0xFFFE)
_MOST_RULES = 2_000


class PrintedLine(NamedTuple):
    text: str
    page: int
    height: float
    """How far up the page it stands, in points."""
    size: float
    opens_raised: bool
    """Whether it begins with a superscript, as a footnote does."""
    has_math: bool


class _Glyph(NamedTuple):
    text: str
    x: float
    y: float
    size: float
    space: str
    """What PDFium found before it: a space or a line end."""
    is_struck: bool
    is_math: bool


def read_printed_lines(data: bytes, most: int) -> list[list[PrintedLine]]:
    """Return each page's lines, in the order in which they are drawn."""
    pages = []
    with _PDFIUM, pypdfium2.PdfDocument(data) as document:
        for number, page in enumerate(document, 1):
            text = page.get_textpage()
            # Running headers are left out later, so this is only a first bound.
            if (most := most - text.count_chars() // 2) < 0:
                raise TooLong
            glyphs = _read_glyphs(text, _find_rules(page))
            pages.append([_join_glyphs(each, number) for each in _split_lines(glyphs)])
            page.close()
    return pages


def _find_rules(page: Any) -> dict[int, list[tuple[float, float, float]]]:
    """Return the left, right and height of each thin level line and strike-out mark, by height."""
    boxes = [each.get_bounds() for each in page.get_objects([raw.FPDF_PAGEOBJ_PATH], max_depth=1)]
    found = [
        (left, right, (bottom + top) / 2)
        for left, bottom, right, top in boxes
        if top - bottom < 2.5 < right - left
    ]
    for at in range(raw.FPDFPage_GetAnnotCount(page)):
        note, quad = raw.FPDFPage_GetAnnot(page, at), raw.FS_QUADPOINTSF()
        if raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_STRIKEOUT:
            for each in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
                raw.FPDFAnnot_GetAttachmentPoints(note, each, quad)
                found.append((min(quad.x1, quad.x2), max(quad.x1, quad.x2), (quad.y1 + quad.y3) / 2))
        raw.FPDFPage_CloseAnnot(note)
    rules: dict[int, list[tuple[float, float, float]]] = {}
    # A page with more is a drawing.
    for rule in found if len(found) <= _MOST_RULES else ():
        if math.isfinite(rule[2]):
            rules.setdefault(int(rule[2] // 10), []).append(rule)
    return rules


def _read_glyphs(text: Any, rules: dict[int, list[tuple[float, float, float]]]) -> Iterator[_Glyph]:
    x, y, handle = ctypes.c_double(), ctypes.c_double(), text.raw
    space, owner, (size, cos, sin, is_math) = "", None, (1.0, 1.0, 0.0, False)
    for at in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, at)
        character = "-" if code in _BROKEN_HYPHEN else chr(code) if code < 0x110000 else "\ufffd"
        if character.isspace() or (code < 0x20 and character != "-"):
            space = "\n" if character in "\r\n" else space or " " * character.isspace()
            continue
        if (address := bytes(raw.FPDFText_GetTextObject(handle, at))) != owner:
            owner, (size, cos, sin, is_math) = address, _describe_font(handle, at)
        raw.FPDFText_GetCharOrigin(handle, at, x, y)
        if not math.isfinite(x.value + y.value + size):
            continue
        middle, low, high = x.value + size / 6, y.value + size / 7, y.value + size / 2
        near = (
            (each for band in {int(low // 10), int(high // 10)} for each in rules.get(band, ()))
            if rules
            else ()
        )
        is_struck = cos > 0.99 and any(
            left <= middle <= right and low < height < high for left, right, height in near
        )
        # Turned to read level, since a table is often printed sideways.
        yield _Glyph(
            character,
            x.value * cos + y.value * sin,
            y.value * cos - x.value * sin,
            size,
            space,
            is_struck,
            is_math,
        )
        space = "\n" if code in _BROKEN_HYPHEN else ""


def _describe_font(handle: Any, at: int) -> tuple[float, float, float, bool]:
    """Return a character's size, the cosine and sine of its turn, and whether its font is for equations."""
    raw.FPDFText_GetMatrix(handle, at, matrix := raw.FS_MATRIX())
    raw.FPDFText_GetFontInfo(handle, at, name := ctypes.create_string_buffer(128), len(name), None)
    width = math.hypot(matrix.a, matrix.b) or 1
    size = abs(raw.FPDFText_GetFontSize(handle, at) * (matrix.a * matrix.d - matrix.b * matrix.c) / width)
    return size or 1, matrix.a / width, matrix.b / width, bool(_MATH_FONT.search(name.value))


def _split_lines(glyphs: Iterator[_Glyph]) -> Iterator[list[_Glyph]]:
    """Yield the glyphs of each line. PDFium also ends a line at a superscript, so heights decide."""
    line: list[_Glyph] = []
    for glyph in glyphs:
        if line and glyph.space == "\n":
            last, size = line[-1], max(line[-1].size, glyph.size)
            if abs(glyph.y - last.y) > 0.7 * size or glyph.x < last.x - size:
                yield line
                line = []
        line.append(glyph)
    yield from filter(None, [line])


def _join_glyphs(glyphs: list[_Glyph], page: int) -> PrintedLine:
    sizes = Counter(round(each.size, 1) for each in glyphs)
    # A short line may have as many raised characters as level ones.
    size = max(each for each, count in sizes.items() if count * 4 >= max(sizes.values()))
    height = next(each.y for each in glyphs if round(each.size, 1) == size)

    def look_of(glyph: _Glyph) -> tuple[bool, int]:
        rise = (glyph.y - height) / (size or 1) if glyph.size < 0.9 * size else 0
        return glyph.is_struck, 1 if rise > 0.15 else -1 if rise < -0.07 else 0

    texts = [glyphs[0].text]
    for at, (last, glyph) in enumerate(pairwise(glyphs), 1):
        gap, is_script = glyph.x - last.x, look_of(glyph)[1] or look_of(last)[1]
        if glyph.space and gap > 2.5 * size and not (at < 9 and _LIST_MARK.fullmatch("".join(texts))):
            texts.append(f"{CELL_BREAK}{glyph.text}")
        else:
            is_apart = glyph.space and not (is_script and glyph.space == "\n" and gap < 0.62 * last.size)
            texts.append(" " * bool(is_apart) + glyph.text)
    parts = []
    for (is_struck, rise), group in groupby(zip(glyphs, texts, strict=True), lambda each: look_of(each[0])):
        words = "".join(text for _, text in group)
        # Several words in smaller type are no superscript, but a caption that stands beside the line.
        words = words if _WORDS.search(words) else (str, superscript, subscript)[rise](words)
        parts.append(CELL_BREAK.join(map(strike, words.split(CELL_BREAK))) if is_struck else words)
    # A character beyond the basic plane may come as two halves.
    text = "".join(parts).encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_LIGATURES)
    return PrintedLine(
        text, page, height, size, look_of(glyphs[0])[1] > 0, any(each.is_math for each in glyphs)
    )
