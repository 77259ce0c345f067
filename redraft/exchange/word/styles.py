"""Works out what kind of paragraph a Word style makes, and the number that Word shows before it."""

import re
from collections.abc import Iterator
from typing import Any

from redraft.exchange.word.elements import Element, attribute, child, name_of, number
from redraft.exchange.word.package import Package
from redraft.records.layout import MAX_LEVEL

_HEADING = re.compile(r"heading ?([1-9])")
_LONGEST_CHAIN = 20
_ROMAN = (("x", 10), ("ix", 9), ("v", 5), ("iv", 4), ("i", 1))


def _index(root: Element | None, name: str, key: str) -> dict[str | None, Element]:
    return {} if root is None else {attribute(each, key): each for each in root if name_of(each) == name}


class Styles:
    """A file's styles and lists. Paragraphs must be described in order, since that counts their numbers."""

    def __init__(self, package: Package) -> None:
        numbering = package.part("numbering")
        self._styles = _index(package.part("styles"), "style", "styleId")
        self._lists = _index(numbering, "num", "numId")
        self._kinds_of_list = _index(numbering, "abstractNum", "abstractNumId")
        self._counts: dict[str | None, dict[int, int]] = {}
        self._started: set[tuple[str | None, int]] = set()

    def _chain(self, style_id: str | None) -> Iterator[Element]:
        for _ in range(_LONGEST_CHAIN):
            if style_id is None or (style := self._styles.get(style_id)) is None:
                return
            yield style
            style_id = attribute(child(style, "basedOn"))

    def run_properties(self, own: Element | None) -> dict[str, Element]:
        """Return a run's properties by name, with those of its character style."""
        found = {} if own is None else {name_of(each): each for each in own}
        for style in self._chain(attribute(found.get("rStyle"))):
            found = {name_of(each): each for each in style.iterfind("{*}rPr/*")} | found
        return found

    def describe(self, paragraph: Element) -> dict[str, Any]:
        """Return the fields of the paragraph's block."""
        if (own := child(paragraph, "pPr")) is None:
            return {}
        style_id = attribute(child(own, "pStyle"))
        styles = list(self._chain(style_id))
        layers = [own, *(child(each, "pPr") for each in styles)]

        def find(*path: str) -> Element | None:
            return next((found for each in layers if (found := child(each, *path)) is not None), None)

        name = ((attribute(child(styles[0], "name")) if styles else style_id) or "").lower()
        depth = min(number(find("numPr", "ilvl"), 0), MAX_LEVEL - 1)
        label = self._count(attribute(find("numPr", "numId")), depth)
        rank = int(match[1]) if (match := _HEADING.fullmatch(name)) else number(find("outlineLvl"), 9) + 1
        if name == "title" or rank <= MAX_LEVEL:
            return {"kind": "heading", "level": 1 if name == "title" else rank, "label": label}
        if label:
            return {"kind": "item", "level": depth + 1, "label": label}
        return {"quoted": "quote" in name}

    def _count(self, list_id: str | None, depth: int) -> str | None:
        """Count one more item of the list, and return its label."""
        if list_id is None or (list_ := self._lists.get(list_id)) is None:
            return None
        kind = attribute(child(list_, "abstractNumId"))
        levels = _index(self._kinds_of_list.get(kind), "lvl", "ilvl")
        level, counts = levels.get(str(depth)), self._counts.setdefault(kind, {})
        if attribute(child(level, "numFmt")) in ("bullet", None):
            return "•"
        restart = child(_index(list_, "lvlOverride", "ilvl").get(str(depth)), "startOverride")
        if restart is not None and (list_id, depth) not in self._started:
            counts[depth] = number(restart, 1)
        else:
            counts[depth] = counts.get(depth, number(child(level, "start"), 1) - 1) + 1
        self._started.add((list_id, depth))
        for deeper in [each for each in counts if each > depth]:
            del counts[deeper]

        def spell(placeholder: re.Match[str]) -> str:
            at = int(placeholder[1]) - 1
            return _spell(counts.get(at, 1), attribute(child(levels.get(str(at)), "numFmt")) or "")

        return re.sub(r"%([1-9])", spell, (attribute(child(level, "lvlText")) or "")[:40]) or None


def _spell(count: int, form: str) -> str:
    if form.endswith("Letter") and 0 < count <= 26:
        spelled = chr(ord("a") + count - 1)
    elif form.endswith("Roman") and 0 < count < 40:
        spelled = ""
        for numeral, value in _ROMAN:
            times, count = divmod(count, value)
            spelled += numeral * times
    else:
        return str(count)
    return spelled.upper() if form.startswith("upper") else spelled
