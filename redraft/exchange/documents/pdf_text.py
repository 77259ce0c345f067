"""Reads the text of a PDF: its lines joined into paragraphs again, with no running headers between them."""

import io
import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from pypdf import PdfReader
from pypdf.errors import LimitReachedError
from pypdfium2 import PdfiumError

from redraft.evidence.words import rarity
from redraft.exchange.documents.extract import Extract
from redraft.exchange.documents.pdf_lines import PrintedLine, read_printed_lines
from redraft.exchange.errors import MAX_BYTES, UNPACKS_TOO_LARGE, Unreadable
from redraft.layout.word_lines import CELL_BREAK
from redraft.records.wording import format_count

_DAMAGED = "is damaged, or is not a PDF. Export it again, or save its text as .txt"
_LIST_ITEM = re.compile(r"[-•▪◦*–\uf0b7]\s|\(?\w{1,2}[.)]\s")
_SENTENCE_END = re.compile(r"[.!?:。][\"'”’)\]]*\s?[⁰¹²³⁴-⁹]*$")
_PAGE_NUMBER = re.compile(
    r"\W*(?:(?:page|p\.|seite|página)\W*)?(\d{1,5})(?:\W*(?:of|/|von|de|sur)\W*\d{1,5})?\W*", re.IGNORECASE
)
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)?")
_FULL_LINE = 0.75
_NARROWEST = 30
_EDGE_LINES = 3

# pypdf reports each flaw that it works around, which would reach a user's terminal.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def read_pdf(data: bytes, into: Extract) -> None:
    """Read the pages. Footnotes follow the last one, so that a sentence runs on over a page's end."""
    _check_unpacked_size(data)
    try:
        pages = read_printed_lines(data, into.most)
    except PdfiumError:
        raise Unreadable(_DAMAGED) from None
    if not any(pages):
        raise Unreadable("has no text, so it may be a scan. Run text recognition (OCR) on it first")
    if blank := [number for number, page in enumerate(pages, 1) if not page]:
        into.notes.append(f"has no text on {_list_pages(blank)}. A scanned page is not read")
    if math := [page[0].page for page in pages if any(each.has_math for each in page)]:
        into.notes.append(
            f"has equations on {_list_pages(math)}, which may be misread. Type out any that matter"
        )
    lines, furniture = _take_out_headers(pages)
    body, notes = _take_out_footnotes(lines)
    words = {each.lower() for line in lines for each in _WORD.findall(line.text)}
    for part in filter(None, (body, notes, *([each] for each in furniture))):
        _write_paragraphs(part, words, into)


def _list_pages(numbers: Sequence[int]) -> str:
    listed = ", ".join(map(str, numbers[:10])) + "…" * bool(numbers[10:])
    return f"{format_count(len(numbers), 'page')} ({listed})"


def _check_unpacked_size(data: bytes) -> None:
    try:
        reader, unpacked = PdfReader(io.BytesIO(data)), 0
        # Many a PDF is encrypted only to restrict editing, and opens with no password.
        if reader.is_encrypted and not reader.decrypt(""):
            raise Unreadable("is encrypted with a password. Save a copy without one")
        for page in reader.pages:
            contents = page.get_contents()
            if (unpacked := unpacked + (0 if contents is None else len(contents.get_data()))) > MAX_BYTES:
                raise Unreadable(UNPACKS_TOO_LARGE)
    except Unreadable:
        raise
    except LimitReachedError:
        raise Unreadable("has a part that unpacks past the limit. Save its text as a new file") from None
    except Exception:  # On a damaged file pypdf raises almost any built-in error.
        raise Unreadable(_DAMAGED) from None


def _list_identities(line: PrintedLine) -> Iterator[tuple[int, str, int]]:
    """Yield what a running header shares with its repeats: its height and words, less any page number."""
    height = round(line.height / 4)
    yield height, line.text, 0
    for each in re.finditer(r"(?<![0-9])[0-9]{1,6}(?![0-9])", line.text[:300]):
        yield height, f"{line.text[: each.start()]}\0{line.text[each.end() :]}", int(each[0]) - line.page


def _list_edges(page: list[PrintedLine]) -> list[list[PrintedLine]]:
    """Return the page's topmost lines and its lowest, each from the edge inward."""
    ordered = sorted(page, key=lambda each: -each.height)
    return [ordered[:_EDGE_LINES], ordered[::-1][:_EDGE_LINES]]


def _take_out_headers(pages: list[list[PrintedLine]]) -> tuple[list[PrintedLine], list[PrintedLine]]:
    """Return the lines without page numbers, headers and footers, and one copy of each header."""
    edges = [_list_edges(page) for page in pages]
    counts = Counter(
        key
        for own in edges
        for key in {key for side in own for line in side for key in _list_identities(line)}
    )
    # Left and right pages often have different headers.
    least = max(2, sum(map(bool, pages)) // 3)
    dropped: dict[PrintedLine, str] = {}
    for side in (side for own in edges for side in own):
        for line in side:
            key = max(_list_identities(line), key=counts.__getitem__)
            number = _PAGE_NUMBER.fullmatch(line.text)
            # A bare number may as well be a line of the text.
            is_apart = not line.text.isdigit() or all(
                abs(each.height - line.height) > 2 * line.size for each in side if each is not line
            )
            if counts[key] < least and not (number and int(number[1]) == line.page and is_apart):
                break
            dropped[line] = "" if number else " ".join(sorted(key[1].split()))
    lines = [line for page in pages for line in page if line not in dropped]
    copies = {words: line for line, words in reversed(dropped.items()) if words}
    # Pages that are all alike are no headers.
    return (lines, [*reversed(copies.values())]) if lines else ([line for page in pages for line in page], [])


def _take_out_footnotes(lines: list[PrintedLine]) -> tuple[list[PrintedLine], list[PrintedLine]]:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    usual = max(size for size, count in sizes.items() if count * 3 >= max(sizes.values()))
    body: list[PrintedLine] = []
    notes: list[PrintedLine] = []
    for last, line in zip([None, *lines], lines, strict=False):
        goes_on = bool(notes) and notes[-1] is last and (last.page, last.size) == (line.page, line.size)
        (notes if line.size < usual and (line.opens_raised or goes_on) else body).append(line)
    return body, notes


def _write_paragraphs(lines: list[PrintedLine], words: set[str], into: Extract) -> None:
    """Write the lines, joining those that were wrapped. The checks would end a sentence at a line break."""
    widths = sorted(len(each.text) for each in lines)
    full, gap = max(_NARROWEST, _FULL_LINE * widths[len(widths) * 9 // 10]), "\n\n"
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        text, next_gap = line.text, "\n"
        if following and _is_wrapped(line, following, full):
            next_gap = "" if re.search(r"\w[-–]$", text) else " "
            text = text[:-1] if _is_split_word(text, following.text, words) else text
        into.write(text, f"page {line.page}", after=gap)
        gap = next_gap


def _is_wrapped(line: PrintedLine, following: PrintedLine, full: float) -> bool:
    text, rest = line.text, following.text
    if abs(line.size - following.size) > 0.6 or CELL_BREAK in text + rest or _LIST_ITEM.match(rest):
        return False
    if following.opens_raised:
        return False
    is_open = not _SENTENCE_END.search(text[-20:])
    if rest[:1].islower():
        return len(text) >= full or (
            is_open and (text.endswith("-") or len(text) >= _NARROWEST or line.page < following.page)
        )
    return len(text) >= full and is_open


def _is_split_word(text: str, rest: str, words: set[str]) -> bool:
    """Return whether the line's last hyphen is only the printer's. "well-known" keeps its own."""
    head, tail = re.search(r"([^\W\d_]{1,40})-$", text[-41:]), re.match(r"[^\W\d_]+", rest)
    if not (head and tail and (tail[0].islower() or (head[1] + tail[0]).isupper())):
        return False
    first, second = head[1].lower(), tail[0].lower()
    if f"{first}-{second}" in words:
        return False
    return first + second in words or rarity(first + second) < 1 or max(rarity(first), rarity(second)) == 1
