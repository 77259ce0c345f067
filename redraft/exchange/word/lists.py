"""Defines the numbering of a new Word file, so that each item shows the number that its text has."""

import re

from redraft.exchange.word.elements import add, make
from redraft.exchange.word.package import Package
from redraft.records.layout import MAX_LEVEL, Block

_NUMBER = re.compile(r"(\d{1,9})([.)])")
INDENT = 360
"""Of each level, in twentieths of a point."""


class Lists:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._kinds: dict[str, int] = {}
        self._open: dict[int, tuple[int, str, int]] = {}
        """For each level: its list's id, its mark, and the number that comes next."""
        self._count = 0

    def choose(self, item: Block, *, is_deleted: bool) -> int:
        """Return the id of the list for the next item, starting one where its number does not follow."""
        match = _NUMBER.fullmatch(item.label or "")
        number, mark = (int(match[1]), match[2]) if match else (0, "•")
        id_, open_mark, expected = self._open.get(item.level, (0, "", 0))
        if open_mark != mark or (number != expected and not is_deleted):
            id_, expected = self._start(mark, item.level - 1, number), number
        self._open = {level: each for level, each in self._open.items() if level < item.level}
        self._open[item.level] = id_, mark, expected + bool(match and not is_deleted)
        return id_

    def _start(self, mark: str, depth: int, number: int) -> int:
        root = self._package.ensure_part("numbering")
        if mark not in self._kinds:
            self._kinds[mark] = len(self._kinds)
            root.insert(0, kind := make(root, "abstractNum", abstractNumId=self._kinds[mark]))
            for at in range(MAX_LEVEL):
                add(level := add(kind, "lvl", ilvl=at), "start", val=1)
                add(level, "numFmt", val="bullet" if mark == "•" else "decimal")
                add(level, "lvlText", val=mark if mark == "•" else f"%{at + 1}{mark}")
                add(add(level, "pPr"), "ind", left=INDENT * (at + 2), hanging=INDENT)
        self._count += 1
        add(list_ := add(root, "num", numId=self._count), "abstractNumId", val=self._kinds[mark])
        if mark != "•":
            add(add(list_, "lvlOverride", ilvl=depth), "startOverride", val=number)
        return self._count
