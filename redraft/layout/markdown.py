"""Lays out Markdown. Only marks that are known to be marks are hidden; all else shows as it was typed."""

import html
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any, get_args

import pyromark

from redraft.layout.paragraphs import line_spans
from redraft.records.layout import MAX_LEVEL, Block, Cell, Layout, Look, Style, is_safe_link

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
)
_MARKS = re.compile(
    r"^ {0,3}(?:#{1,6} \S|```|~~~|> \S|[-*+] \S.*\n\s{0,9}[-*+] \S|\|? ?:?-{3,}+:? ?\|)"
    r"|(?<![\w*])\*\*[^\s*][^*\n]{0,300}+\*\*|\]\(https?://|`[^`\n]{1,200}`",
    re.MULTILINE,
)
_PROGRAM = re.compile(
    r"^(?:#!|#include|(?:async )?def \w+\(|class \w+[:(]"
    r"|from [\w.]+ import |import [\w.]+\r?$|function \w+\()",
    re.MULTILINE,
)
_SURROGATE = re.compile("[\ud800-\udfff]")
_PREFIX, _QUOTE_PREFIX = re.compile(r"[ \t]*+(?:>[ \t]*+)*+"), re.compile(r"(?:[ \t]*+> ?)*+")
_MARKER = re.compile(r"[ \t]*+(?:(?P<number>\d{1,9}[.)])|[-*+])[ \t]*+")
_HASHES, _CLOSING_HASHES = re.compile(r"#{1,6}(?:[ \t]++|$)"), re.compile(r"[ \t]#++[ \t]*+$")
_FENCE = re.compile(r"[ \t]*+(?:`{3,}+|~{3,}+)[ \t]*+(?P<language>[\w+#.-]*+)[ \t]*+$")
_PIPE = re.compile(r"[ \t]{0,80}(?<!\\)\|[ \t]*+")
_ESCAPED = frozenset("*_`#$|~>.+!-")
"""A backslash before a bracket stays, since it is more often TeX than an escape."""
_EMPHASES: dict[str, tuple[Look, int]] = {
    "Emphasis": ("italic", 1),
    "Strong": ("bold", 2),
    "Strikethrough": ("struck", 2),
}
_WRAP_WIDTHS = range(60, 131)

_Span = tuple[int, int, Look | None, str | None]
"""A stretch, and its look with what shows in its place; or, with no look, its link."""


def looks_like_markdown(text: str) -> bool:
    """Return whether the text has Markdown's marks, and is neither JSON nor a bare program."""
    if not _MARKS.search(text) or re.match(r'\s*+(?:\{\s*+"|\[\s*+[{"])', text):
        return False
    return "```" in text or not _PROGRAM.search(text)


def lay_out_markdown(text: str) -> Layout:
    """Return the blocks and styles of a Markdown text."""
    reader = _Reader(text)
    for name, detail, start, end in _read_nodes(text):
        reader.read(name, detail, start, end)
    return reader.finish()


def _read_nodes(text: str) -> Iterator[tuple[str, Any, int, int]]:
    """Yield each node's name, details and span, in order."""
    text = _SURROGATE.sub("\ufffd", text)
    # The parser counts bytes.
    characters = None if text.isascii() else [0, *accumulate(byte >> 6 != 2 for byte in text.encode())]
    for event, where in pyromark.events_with_range(text, options=_OPTIONS):
        node: Any = event
        if isinstance(node, dict):
            if "End" in node:
                continue
            node = node.get("Start", node)
        name, detail = next(iter(node.items())) if isinstance(node, dict) else (node, None)
        start, end = where["start"], where["end"]
        yield name, detail, *((characters[start], characters[end]) if characters else (start, end))


class _Reader:
    """Collects what the nodes say of each line, and of each stretch within one."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._lines = line_spans(text)
        self._starts = [start for start, _, _ in self._lines]
        self._fields: list[dict[str, Any]] = [{} for _ in self._lines]
        self._spans: list[_Span] = []
        self._wrapped: set[int] = set()
        # How the depth changes at each line. Marking every line of every node would take quadratic time.
        self._quotes: Counter[int] = Counter()
        self._lists: Counter[int] = Counter()
        self._literal_until = 0

    def read(self, name: str, detail: Any, start: int, end: int) -> None:
        if start < self._literal_until:
            return
        if name in ("Text", "Code", "InlineHtml", "TaskListMarker", "Link", "Image", *_EMPHASES):
            self._read_inline(name, detail, start, end)
            return
        lines = range(self._line_at(start), self._line_at(max(start, end - 1)) + 1)
        match name:
            case "Heading":
                self._read_heading(int(detail["level"][1]), start, lines)
            case "Item":
                self._lists.update({lines.start: 1, lines.stop: -1})
                self._read_marker(start, lines.start)
            case "BlockQuote":
                self._quotes.update({lines.start: 1, lines.stop: -1})
            case "CodeBlock" | "MetadataBlock":
                self._read_code(start, lines, is_fenced=detail not in ("Indented", "YamlStyle"))
                self._literal_until = end
            case "Table":
                self._read_table(detail, start, lines)
            case "Rule":
                self._fields[lines.start]["kind"] = "rule"
                self._hide(start, self._lines[lines.start][1])
            case "SoftBreak" | "HardBreak":
                self._read_break(name == "SoftBreak", start, lines.start)

    def _line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def _hide(self, start: int, end: int, shows: str | None = None) -> None:
        self._spans.append((start, end, "syntax", shows))

    def _enclose(self, start: int, end: int, look: Look, width: int) -> None:
        self._hide(start, start + width)
        self._spans.append((start + width, end - width, look, None))
        self._hide(end - width, end)

    def _read_inline(self, name: str, detail: Any, start: int, end: int) -> None:
        text = self._text
        if name == "Text":
            if text[start - 1 : start] == "\\" and text[start : start + 1] in _ESCAPED:
                self._hide(start - 1, start)
            elif text[start : start + 1] == "&" and detail != text[start:end] and detail.isprintable():
                self._hide(start, end, html.unescape(text[start:end]))
        elif name == "Code":
            self._enclose(start, end, "code", end - start - len(text[start:end].lstrip("`")))
        elif name == "InlineHtml" and re.fullmatch(r"<br ?/?>", detail):
            self._hide(start, end, "\n")
        elif name == "TaskListMarker":
            self._hide(start, end, "☑" if detail else "☐")
        elif name == "Image":
            self._literal_until = end
        elif name == "Link":
            self._read_link(detail, start, end)
        elif name in _EMPHASES and not self._is_literal(name, start, end):
            self._enclose(start, end, *_EMPHASES[name])

    def _is_literal(self, name: str, start: int, end: int) -> bool:
        """Return whether the marks are more likely meant as they stand: 5*3*2, ~5~10 or __init__."""
        text = self._text
        if name == "Strikethrough":
            return not text.startswith("~~", start)
        if text[start] == "_":
            return (
                name == "Strong"
                and end - start < 40
                and text[start:end].isidentifier()
                and text[start:end].islower()
            )
        before, after = text[start - 1 : start], text[end : end + 1]
        inside_word = any(each.isascii() and each.isalnum() for each in (before, after))
        return (
            inside_word if name == "Emphasis" else before.isdigit() or (before.isalnum() and after.isdigit())
        )

    def _read_link(self, link: dict[str, str], start: int, end: int) -> None:
        if not is_safe_link(address := link["dest_url"]):
            return
        closing = self._text.rfind("](", start, end)
        if link["link_type"] == "Autolink":
            self._hide(start, start + 1)
            self._hide(end - 1, end)
        # A title is prose, and a link with no words would vanish.
        elif link["link_type"] == "Inline" and not link["title"] and self._text[start + 1 : closing].strip():
            self._hide(start, start + 1)
            self._hide(closing, end)
        self._spans.append((start, end, None, address))

    def _read_heading(self, level: int, start: int, lines: range) -> None:
        if len(lines) > 1:  # Underlined, in place of hashes.
            self._fields[lines[-1]]["kind"] = "syntax"
        elif hashes := _HASHES.match(self._text, start, end := self._lines[lines.start][1]):
            self._hide(*hashes.span())
            if closing := _CLOSING_HASHES.search(self._text, hashes.end(), end):
                self._hide(*closing.span())
        for line in lines[:-1] or lines:
            self._fields[line] |= {"kind": "heading", "level": level}

    def _read_marker(self, start: int, line: int) -> None:
        marker = _MARKER.match(self._text, start)
        if not marker or self._fields[line].get("kind") == "item":
            return
        # The number stays as typed, where a renderer would count afresh.
        self._fields[line] |= {"kind": "item", "label": marker["number"] or "•"}
        if marker["number"]:
            self._spans.append((marker.start("number"), marker.end(), "number", None))
        else:
            self._spans.append((marker.end() - len(marker[0].lstrip()), marker.end(), "number", None))
            self._hide(marker.end() - len(marker[0].lstrip()), marker.end(), "•")

    def _read_code(self, start: int, lines: range, *, is_fenced: bool) -> None:
        for line in lines:
            self._fields[line] = {"kind": "code"}
        for line in {lines.start, lines[-1]} if is_fenced else ():
            first, last, _ = self._lines[line]
            prefix = _PREFIX.match(self._text, first, last)
            if prefix and (fence := _FENCE.match(self._text, prefix.end(), last)):
                self._fields[line] = {"kind": "syntax", "label": fence["language"] or None}

    def _read_table(self, alignments: tuple[str, ...], start: int, lines: range) -> None:
        """Split the rows here, since the parser drops any cell beyond those of the header."""
        aligns = [each.lower() if each in ("Center", "Right") else None for each in alignments]
        for line in lines:
            first, last, end = self._lines[line]
            if line == lines.start + 1:
                self._fields[line] = {"kind": "syntax"}
                continue
            opening = _PREFIX.match(self._text, first, last)
            body = opening.end() if opening else first
            pipes = [each.span() for each in _PIPE.finditer(self._text, body, last)]
            for span in (*pipes, (last, end)):
                self._hide(*span)
            edges = [first, *(a for a, b in pipes if a > body and b < last)]
            cells = [
                Cell(start=at, align=aligns[n] if n < len(aligns) else None) for n, at in enumerate(edges)
            ]
            self._fields[line] = {"kind": "header" if line == lines.start else "row", "cells": cells}

    def _read_break(self, is_soft: bool, start: int, line: int) -> None:
        """Note a line end inside a paragraph. It reads as a space only if the line was wrapped to a width."""
        first, last, end = self._lines[line]
        if line + 1 == len(self._lines):
            return
        self._fields[line + 1]["continues"] = True
        self._hide(start, last)
        following = self._text[end : self._lines[line + 1][1]].lstrip(" \t>")
        is_open = self._text[first:last].rstrip(" *_")[-1:] not in tuple(".!?:")
        if is_soft and last - first in _WRAP_WIDTHS and (is_open or following[:1].islower()):
            self._wrapped.add(line + 1)
            self._spans.append((last, end, "wrap", None))

    def finish(self) -> Layout:
        blocks: list[dict[str, Any]] = []
        quotes = lists = 0
        for line, ((start, last, end), fields) in enumerate(zip(self._lines, self._fields, strict=True)):
            quotes, lists = quotes + self._quotes[line], lists + self._lists[line]
            pattern = _QUOTE_PREFIX if fields.get("kind") == "code" else _PREFIX
            is_nested = quotes or (lists and pattern is _PREFIX) or line in self._wrapped
            prefix = pattern.match(self._text, start, last) if is_nested else None
            body = prefix.end() if prefix else start
            if fields.get("kind") != "syntax":
                self._hide(start, body)
            if line in self._wrapped:
                blocks[-1]["end"] = end
                continue
            kind = "text" if self._text[body:last].strip() else "blank"
            place = {"start": start, "end": end, "level": min(lists, MAX_LEVEL), "quoted": quotes > 0}
            blocks.append({"kind": kind} | place | fields)
        return Layout(blocks=tuple(Block(**each) for each in blocks), styles=tuple(_flatten(self._spans)))


def _flatten(spans: list[_Span]) -> Iterator[Style]:
    """Yield the nested spans as styles that do not overlap."""
    edges: dict[int, list[tuple[int, _Span]]] = {}
    for span in spans:
        if span[0] < span[1]:
            edges.setdefault(span[0], []).append((1, span))
            edges.setdefault(span[1], []).append((-1, span))
    depth: Counter[Look | None] = Counter()
    link = None
    for start, end in pairwise(sorted(edges)):
        shows = None
        for step, (_, _, look, detail) in edges[start]:
            depth[look] += step
            if step > 0 and detail:
                link, shows = (detail, shows) if look is None else (link, detail)
        looks = tuple(look for look in get_args(Look) if depth[look])
        if looks or depth[None]:
            yield Style(start=start, end=end, looks=looks, link=link if depth[None] else None, shows=shows)
