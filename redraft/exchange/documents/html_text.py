"""Reads the main text of a saved web page. Nothing is run, and nothing is fetched."""

import email
import email.policy
import re
from collections import Counter

from lxml import etree

from redraft.exchange.documents.extract import Extract, name_heading
from redraft.exchange.errors import Unreadable, count_nodes
from redraft.text.superscripts import strike, subscript, superscript

Element = etree._Element

_NOT_TEXT = """
    head script style template nav svg iframe object select button rt rp annotation annotation-xml
""".split()  # noqa: SIM905
_BLOCKS = re.compile(
    r"p|div|h[1-6]|[uod]l|li|d[dt]|section|article|aside|header|footer|main|blockquote|pre|figure|figcaption"
    r"|table|caption|tr|t[dh]|br|hr|address|details|summary|form|fieldset|legend|center"
)
_MARKED = {"sup": superscript, "sub": subscript, "s": strike, "del": strike, "strike": strike}
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_STYLED = {"line-through": "s", "vertical-align:super": "sup", "vertical-align:sub": "sub"}
_CLASS_RULE = re.compile(r"(?<![^{},])\s*+\w*+\.([\w-]++)\s*+(?=(?:,[^{}]{0,300}+)?\{([^{}]{0,2000}+)\})")
_MOST_COLUMNS = 200


def unpack_web_archive(data: bytes) -> tuple[bytes, str | None]:
    """Return the page in a single-file web archive, and the encoding that it states."""
    part = email.message_from_bytes(data, policy=email.policy.default).get_body(("html",))
    page = part.get_payload(decode=True) if part else None
    if not (part and isinstance(page, bytes)):
        raise Unreadable("holds no web page. Save the page again, as HTML")
    return page, part.get_content_charset()


def read_html(page: str, into: Extract) -> None:
    """Read the page's main element if it has one, and otherwise all but its menus."""
    count_nodes(data := page.encode(errors="replace"))
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(data, parser)
    if root is None:
        return
    reader = _Reader(into, "".join(each.text or "" for each in root.iter("style")))
    etree.strip_elements(root, *_NOT_TEXT, with_tail=False)
    mains = [each for each in root.iter() if each.tag == "main" or each.get("role") == "main"][:20]
    main = max(mains, key=_count_characters, default=root)
    try:
        # Some pages put only a heading or a notice in it.
        reader.read_block(main if _count_characters(main) * 10 >= _count_characters(root) else root)
    except RecursionError:
        raise Unreadable("is nested too deeply to read. Save its text as .txt") from None
    into.note_unread(reader.unread, "If that matters, paste it in as another source")


def _count_characters(node: Element) -> int:
    return sum(len(str(each).strip()) for each in node.itertext())


def _name_mark(declarations: str) -> str | None:
    """Return the tag that does what these CSS declarations do, if they strike, raise or lower text."""
    packed = "".join(declarations.lower().split())
    return next((tag for words, tag in _STYLED.items() if words in packed), None)


def _read_span(cell: Element, name: str, most: int) -> int:
    value = (cell.get(name) or "").strip()
    return min(max(int(value), 1), most) if re.fullmatch(r"[0-9]{1,6}", value) else 1


class _Reader:
    def __init__(self, into: Extract, sheet: str) -> None:
        self.unread: Counter[str] = Counter()
        self._into = into
        self._line: list[str] = []
        self._classes = {name: tag for name, rule in _CLASS_RULE.findall(sheet) if (tag := _name_mark(rule))}

    def read_block(self, node: Element) -> None:
        self._end_line()
        if node.tag == "table" and self._is_table_of_values(node):
            self._read_table(node)
        elif node.tag == "pre":
            self._into.write(self._read_inline(node).strip("\r\n").replace("\r", ""))
        elif re.fullmatch("h[1-6]", node.tag) and (text := " ".join(self._read_inline(node).split())):
            self._into.write(text, name_heading(text))
        else:
            self._read_children(node)
            self._end_line()

    def _read_children(self, node: Element) -> None:
        self._line.append(node.text or "")
        for each in node:
            if self._is_hidden(each):
                pass
            elif self._mark_of(each) or each.tag == "math":
                gap = "\0" * bool(_BLOCKS.fullmatch(each.tag))
                self._line += [gap, self._read_inline(each), gap]
            else:
                (self.read_block if _BLOCKS.fullmatch(each.tag) else self._read_children)(each)
            self._line.append(each.tail or "")

    def _end_line(self) -> None:
        for line in "".join(self._line).split("\0"):
            if text := " ".join(line.split()):
                self._into.write(text)
        self._line = []

    def _mark_of(self, node: Element) -> str | None:
        by_class = (
            self._classes[each] for each in (node.get("class") or "").split() if each in self._classes
        )
        return (
            node.tag if node.tag in _MARKED else _name_mark(node.get("style") or "") or next(by_class, None)
        )

    def _is_hidden(self, node: Element) -> bool:
        if node.get("hidden") not in (None, "until-found") or _HIDDEN.search(node.get("style") or ""):
            self.unread["hidden passage"] += bool(_count_characters(node))
            return True
        return False

    def _read_inline(self, node: Element) -> str:
        """Return all of the element's text, with its scripts, struck words and fractions told apart."""
        parts = ["" if self._is_hidden(each) else self._read_inline(each) for each in node]
        if node.tag == "mfrac":
            return " " + "/".join(each if each.isalnum() else f"({each})" for each in map(str.strip, parts))
        if node.tag in ("msup", "msub") and len(parts) == 2:
            return parts[0].strip() + _MARKED[node.tag[1:]](parts[1].strip())
        text = (node.text or "") + "".join(
            own + (each.tail or "") for own, each in zip(parts, node, strict=True)
        )
        text = f"√({text.strip()})" if node.tag == "msqrt" else text
        if mark := self._mark_of(node):
            text = _MARKED[mark](re.sub(r"\s+", " ", text))
        return f"\n{text}\n" if _BLOCKS.fullmatch(node.tag) else text

    def _is_table_of_values(self, table: Element) -> bool:
        """Return whether it is more than a frame that lays out the page."""
        return next(table.iterdescendants("table", "h1", "h2"), None) is None

    def _read_table(self, table: Element) -> None:
        """Read each row as a line. A merged cell's text is repeated in each column and row that it covers."""
        for caption in table.iter("caption"):
            self.read_block(caption)
        above: dict[int, tuple[str, int]] = {}
        for row in (each for each in table.iter("tr") if not self._is_hidden(each)):
            cells = {column: text for column, (text, _) in above.items()}
            above = {column: (text, left - 1) for column, (text, left) in above.items() if left > 1}
            own, column = [each for each in row.iter("td", "th") if not self._is_hidden(each)], 0
            for cell in own:
                text, rows = self._read_inline(cell), _read_span(cell, "rowspan", 65_534)
                text = strike(" ".join(text.split())) if self._mark_of(row) == "s" else text
                for at in range(_read_span(cell, "colspan", _MOST_COLUMNS)):
                    while column in cells:
                        column += 1
                    cells[column] = "" if at and len(own) == 1 else text
                    if rows > 1 and column < _MOST_COLUMNS:
                        above[column] = text, rows - 1
            self._into.write_row(cells.get(at, "") for at in range(max(cells, default=-1) + 1))
