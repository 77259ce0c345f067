"""Marks runs, paragraph marks and rows as inserted or deleted, and cuts the XML where a change begins."""

import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count
from typing import Literal

import regex
from lxml import etree

from redraft.exchange.word.elements import (
    Element,
    add,
    attribute,
    child,
    copy_properties,
    descendants,
    ensure_first,
    is_properties,
    make,
    name_of,
    parent_of,
    qualify,
    remove,
)
from redraft.exchange.word.pieces import Piece
from redraft.text.words import replace_controls

Fate = Literal["ins", "del"]

_LINE_END = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
_RTL = r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]"
STARTS_RTL = regex.compile(rf"\P{{Bidi_Class=L}}*?{_RTL}")
_RTL_STRETCH = regex.compile(rf"({_RTL}(?:\P{{Bidi_Class=L}}*{_RTL})?\p{{M}}*)")
_PRESERVE = "{http://www.w3.org/XML/1998/namespace}space"
_DELETED = {"t": "delText", "instrText": "delInstrText"}
# Word refuses a run whose properties are in any other order.
_RUN_PROPERTIES = """
    ins del moveFrom moveTo rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss
    imprint noProof snapToGrid vanish webHidden color spacing w kern position sz szCs highlight u effect
    bdr shd fitText vertAlign rtl
""".split()  # noqa: SIM905


def clean_for_word(text: str) -> str:
    """Return the text as Word can hold it: one kind of line end, and U+FFFD for what XML forbids."""
    return replace_controls(_LINE_END.sub("\n", text))


def one_line(text: str) -> str:
    """Return the text on one line, cut to Word's limit for a title or a name."""
    return " ".join(clean_for_word(text).split())[:255]


def set_text(node: Element, text: str) -> None:
    node.text = text
    node.set(_PRESERVE, "preserve")


def set_property(properties: Element, new: Element) -> None:
    """Put an element among a run's properties, in its place."""
    earlier = _RUN_PROPERTIES[: _RUN_PROPERTIES.index(name_of(new))]
    if (old := child(properties, name_of(new))) is not None:
        remove(old)
    properties.insert(sum(name_of(each) in earlier for each in properties), new)


def make_runs(
    like: Element, text: str, properties: Element | None, fate: Fate | None = None
) -> Iterator[Element]:
    """Yield the runs that hold the text. Right-to-left words get runs of their own."""
    for at, stretch in enumerate([text] if text.isascii() else _RTL_STRETCH.split(text)):
        if not stretch:
            continue
        run = make(like, "r")
        if properties is not None and len(properties):
            run.append(deepcopy(properties))
        if at % 2:
            set_property(ensure_first(run, "rPr"), make(like, "rtl"))
        for part in filter(None, re.split("([\t\n])", stretch)):
            if part in ("\t", "\n"):
                add(run, "tab" if part == "\t" else "br")
            else:
                set_text(add(run, "delText" if fate == "del" else "t"), part)
        yield run


def cut_pieces(pieces: list[Piece], offset: int) -> int:
    """Cut the piece that the offset is in, and return the position of the first piece from there on."""
    for at, piece in enumerate(pieces):
        if offset <= 0:
            return at
        if offset < len(piece.text):
            if piece.kind == "text" and piece.node is not None:
                rest, whole = piece.node.makeelement(piece.node.tag), piece.node.text or ""
                set_text(piece.node, whole[:offset])
                set_text(rest, whole[offset:])
                piece.node.addnext(rest)
                pieces.insert(at + 1, replace(piece, text=piece.text[offset:], node=rest))
                piece.text = piece.text[:offset]
            return at + 1
        offset -= len(piece.text)
    return len(pieces)


class Revisions:
    """The tracked changes that one export adds to a file."""

    def __init__(self, first_id: int) -> None:
        self.ids: set[str] = set()
        self.date = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
        self._next = count(first_id)

    def new_id(self) -> str:
        return str(next(self._next))

    def make(self, like: Element, name: str, author: str) -> Element:
        self.ids.add(id_ := self.new_id())
        return make(like, name, id=id_, author=one_line(author), date=self.date)

    def is_own(self, change: Element | None) -> bool:
        return attribute(change, "id") in self.ids

    def split_before(self, node: Element, top: Element) -> Element:
        """Split the node's ancestors below `top` so that it opens each, and return the highest."""
        while (parent := parent_of(node)) is not top:
            if any(not is_properties(each) for each in node.itersiblings(preceding=True)):
                parent = self._split(parent, [node, *node.itersiblings()])
            node = parent
        return node

    def split_after(self, node: Element, top: Element) -> Element:
        """Split the node's ancestors below `top` so that it closes each, and return the highest."""
        while (parent := parent_of(node)) is not top:
            if rest := list(node.itersiblings()):
                self._split(parent, rest)
            node = parent
        return node

    def _split(self, parent: Element, rest: list[Element]) -> Element:
        second = parent.makeelement(parent.tag, {str(key): str(value) for key, value in parent.items()})
        second.extend([*(deepcopy(each) for each in parent if is_properties(each)), *rest])
        for change in (second, *second.iterfind("{*}rPr/{*}rPrChange")):
            if change.get(key := qualify(change, "id")) is not None:
                is_own = self.is_own(change)
                change.set(key, id_ := self.new_id())
                self.ids.update([id_] * is_own)
        parent.addnext(second)
        return second

    def delete(self, node: Element, author: str) -> None:
        """Delete one child of a run. It gets a run of its own, so a picture or a note's mark stays."""
        top = parent_of(parent_of(node))
        self.split_before(node, top)
        run = self.split_after(node, top)
        if name := _DELETED.get(name_of(node)):
            node.tag = qualify(node, name)
        last = run.getprevious()
        if (
            last is None
            or name_of(last) != "del"
            or not self.is_own(last)
            or attribute(last, "author") != one_line(author)
        ):
            run.addprevious(last := self.make(run, "del", author))
        last.append(run)

    def flag_mark(self, paragraph: Element, fate: Fate, author: str) -> None:
        """Record that the mark which ends the paragraph is inserted or deleted."""
        set_property(_mark_properties(paragraph), self.make(paragraph, fate, author))

    def flag_row(self, row: Element, fate: Fate, author: str) -> None:
        if (properties := child(row, "trPr")) is None:
            row.insert(child(row, "tblPrEx") is not None, properties := make(row, "trPr"))
        properties.insert(
            len(properties) - (child(properties, "trPrChange") is not None), self.make(row, fate, author)
        )

    def shift_last_marks(self, root: Element) -> None:
        """Move the changes at the end of each story back by one paragraph mark.

        Word can neither insert nor delete a story's last mark.
        """
        for story in list(descendants(root, "body", "tc", "txbxContent", "footnote", "endnote")):
            tail: list[Element] = []
            for node in story.iterchildren("{*}p", "{*}tbl", "{*}sdt", reversed=True):
                tail.insert(0, node)
                if name_of(node) != "p" or self._own_flag(node) is None:
                    break
            flags = [flag for each in tail if (flag := self._own_flag(each)) is not None]
            if others := [each for each in flags if name_of(each) != name_of(flags[-1])]:
                self._share_last_mark(parent_of(parent_of(parent_of(others[-1]))), tail[-1], flags[-1])
            elif (
                flags
                and len(flags) < len(tail)
                and name_of(tail[0]) == "p"
                and child(tail[0], "pPr", "sectPr") is None
            ):
                for paragraph, flag in zip(tail, flags, strict=False):
                    set_property(_mark_properties(paragraph), flag)
                self._keep_properties(tail[0], tail[-1], flags[-1])
            elif flags:
                remove(flags[-1])

    def _share_last_mark(self, other: Element, last: Element, flag: Element) -> None:
        """Let the last inserted paragraph and the last deleted one both end in the story's mark."""
        self._keep_properties(other, last, flag)
        following = next(other.itersiblings("{*}p"))
        following[1:1] = [each for each in other if not is_properties(each)]
        remove(other)
        remove(flag)

    def _own_flag(self, paragraph: Element) -> Element | None:
        return next((each for each in paragraph.iterfind("{*}pPr/{*}rPr/*") if self.is_own(each)), None)

    def _keep_properties(self, kept: Element, last: Element, flag: Element) -> None:
        """Track the last paragraph's style, which `kept` would otherwise take on when it runs into it."""
        wanted, own = (copy_properties(ensure_first(each, "pPr"), "rPr") for each in (kept, last))
        assert wanted is not None and own is not None
        if _describe(wanted) == _describe(own):
            return
        now, before = (wanted, own) if name_of(flag) == "del" else (own, wanted)
        properties = ensure_first(last, "pPr")
        properties[:] = [*now, *properties.iterchildren("{*}rPr")]
        properties.append(change := self.make(last, "pPrChange", attribute(flag, "author") or ""))
        change.append(before)


def _describe(properties: Element) -> list[bytes]:
    return [etree.tostring(each, method="c14n", exclusive=True) for each in properties]


def _mark_properties(paragraph: Element) -> Element:
    properties = ensure_first(paragraph, "pPr")
    if (found := child(properties, "rPr")) is None:
        later = sum(name_of(each) in ("sectPr", "pPrChange") for each in properties)
        properties.insert(len(properties) - later, found := make(paragraph, "rPr"))
    return found
