"""Writes a laid-out text as HTML. It is built as a tree, so a text never becomes markup."""

from collections.abc import Sequence

from lxml import etree
from lxml.etree import SubElement

from redraft.layout.paragraphs import Paragraph, TextRun, group_tables, list_paragraphs
from redraft.records.layout import Block, Layout, Look
from redraft.text.words import Span, replace_controls

Element = etree._Element

_TAGS: dict[Look, str] = {
    "bold": "strong",
    "italic": "em",
    "underline": "u",
    "struck": "s",
    "code": "code",
    "note": "sup",
}
_PAGE_STYLE = (
    "body{max-width:44em;margin:2em auto;padding:0 1em;font:17px/1.6 Georgia,serif}"
    "table{border-collapse:collapse}th,td{border:1px solid #bbb;padding:.25em .6em}"
    "blockquote{margin-left:0;padding-left:1em;border-left:3px solid #bbb}pre{overflow:auto}"
)


def render_fragment(text: str, layout: Layout, changed: Sequence[Span] = (), tag: str = "mark") -> str:
    """Return the text as one `div`. The `changed` spans are each inside an element with this tag."""
    _Writer(root := etree.Element("div"), tag).write(list_paragraphs(text, layout, changed))
    return etree.tostring(root, encoding="unicode", method="html")


def render_page(text: str, layout: Layout, title: str, banner: str | None = None) -> str:
    """Return the text as a whole page, which needs no other file."""
    head = SubElement(root := etree.Element("html"), "head")
    SubElement(head, "meta", charset="utf-8")
    SubElement(head, "title").text = replace_controls(title)
    SubElement(head, "style").text = _PAGE_STYLE
    body = SubElement(root, "body")
    if banner:
        SubElement(SubElement(body, "p"), "strong").text = banner
    _Writer(body, "mark").write(list_paragraphs(text, layout))
    return etree.tostring(root, encoding="unicode", method="html", doctype="<!doctype html>")


class _Writer:
    def __init__(self, root: Element, changed_tag: str) -> None:
        self._root, self._changed_tag = root, changed_tag
        self._items: list[Element] = []
        """The open item of each list, from the outermost."""

    def write(self, paragraphs: Sequence[Paragraph]) -> None:
        for group in group_tables(paragraphs):
            block, cells = group[0]
            parent = self._find_parent(block)
            if block.cells:
                self._write_table(SubElement(parent, "table"), group)
            elif block.kind == "code":
                is_open = len(parent) and parent[-1].tag == "pre"
                code = parent[-1][0] if is_open else SubElement(SubElement(parent, "pre"), "code")
                self._write_runs(code, [*cells[0], TextRun(block.end, "\n")], breaks=False)
            else:
                self._write_runs(self._open(parent, block), cells[0])

    def _find_parent(self, block: Block) -> Element:
        depth = 0 if block.kind == "heading" else block.level - (block.kind == "item")
        del self._items[max(depth, 0) :]
        parent = self._items[-1] if self._items else self._root
        if not block.quoted or next(parent.iterancestors("blockquote"), None) is not None:
            return parent
        return (
            parent[-1] if len(parent) and parent[-1].tag == "blockquote" else SubElement(parent, "blockquote")
        )

    def _open(self, parent: Element, block: Block) -> Element:
        if block.kind == "rule":
            SubElement(parent, "hr")
            return parent
        if block.kind != "item":
            element = SubElement(
                parent, f"h{min(block.level, 6)}" if block.kind == "heading" else "p", dir="auto"
            )
            element.text = block.label and f"{replace_controls(block.label)} "
            return element
        number = (block.label or "").rstrip(".)")
        tag = "ol" if number.isascii() and number.isdigit() else "ul"
        list_ = parent[-1] if len(parent) and parent[-1].tag == tag else SubElement(parent, tag)
        self._items.append(item := SubElement(list_, "li", dir="auto"))
        if tag == "ol":
            item.set("value", number)
        elif number != "•":
            item.text = f"{replace_controls(block.label or '')} "
        return item

    def _write_table(self, table: Element, rows: Sequence[Paragraph]) -> None:
        for block, cells in rows:
            row = SubElement(table, "tr")
            for cell, runs in zip(block.cells, cells, strict=True):
                element = SubElement(row, "th" if block.kind == "header" else "td")
                if cell.columns > 1:
                    element.set("colspan", str(cell.columns))
                if cell.align:
                    element.set("style", f"text-align:{cell.align}")
                self._write_runs(element, runs)

    def _write_runs(self, parent: Element, runs: Sequence[TextRun], *, breaks: bool = True) -> None:
        for run in runs:
            holder = (
                SubElement(parent, "a", href=replace_controls(run.link), rel="noreferrer")
                if run.link
                else parent
            )
            for tag in (
                *[self._changed_tag] * run.changed,
                *(_TAGS[each] for each in run.looks if each in _TAGS),
            ):
                holder = SubElement(holder, tag)
            text = replace_controls(run.text)
            for at, line in enumerate(text.split("\n") if breaks else [text]):
                last = SubElement(holder, "br") if at else next(holder.iterchildren(reversed=True), None)
                if last is None:
                    holder.text = (holder.text or "") + line
                else:
                    last.tail = (last.tail or "") + line
