"""Finds and makes WordprocessingML elements by their bare names, since Strict files use another namespace."""

from collections.abc import Iterator
from copy import deepcopy

from lxml import etree

Element = etree._Element

_OFF = ("0", "false", "off", "none")
_PROPERTIES = ("pPr", "rPr", "smartTagPr", "customXmlPr")
_RECORDED_CHANGES = ("ins", "del", "moveFrom", "moveTo", "rPrChange", "pPrChange", "trPrChange", "tcPrChange")


def name_of(node: Element | None) -> str:
    return "" if node is None else node.tag.rpartition("}")[2]


def qualify(like: Element, name: str) -> str:
    """Return the name in the element's namespace."""
    return like.tag[: like.tag.find("}") + 1] + name


def child(node: Element | None, *path: str) -> Element | None:
    """Return the first element down this path of names, or None."""
    for name in path:
        node = None if node is None else next(node.iterchildren(f"{{*}}{name}"), None)
    return node


def descendants(node: Element, *names: str) -> Iterator[Element]:
    return node.iter(*(f"{{*}}{name}" for name in names))


def ancestor(node: Element, name: str) -> Element | None:
    return next(node.iterancestors(f"{{*}}{name}"), None)


def parent_of(node: Element) -> Element:
    parent = node.getparent()
    assert parent is not None
    return parent


def attribute(node: Element | None, name: str = "val") -> str | None:
    """Return the attribute of this bare name, in whichever namespace."""
    items = () if node is None else node.items()
    return next((str(value) for key, value in items if str(key).rpartition("}")[2] == name), None)


def number(node: Element | None, default: int, name: str = "val") -> int:
    value = attribute(node, name) or ""
    return int(value) if value.isascii() and value.isdigit() and len(value) < 10 else default


def is_on(switch: Element | None) -> bool:
    """Return whether a property such as `b` is there, and not switched off."""
    return switch is not None and attribute(switch) not in _OFF


def is_properties(node: Element) -> bool:
    return name_of(node) in _PROPERTIES


def make(like: Element, name: str, **attributes: object) -> Element:
    """Return a new element in the namespace of another."""
    return like.makeelement(
        qualify(like, name), {qualify(like, key): str(value) for key, value in attributes.items()}
    )


def add(parent: Element, name: str, /, **attributes: object) -> Element:
    parent.append(node := make(parent, name, **attributes))
    return node


def remove(node: Element) -> None:
    if (parent := node.getparent()) is not None:
        parent.remove(node)


def ensure_first(parent: Element, name: str) -> Element:
    """Return the child of this name, making it the first if there is none."""
    if (found := child(parent, name)) is None:
        parent.insert(0, found := make(parent, name))
    return found


def copy_properties(properties: Element | None, *without: str) -> Element | None:
    """Return a copy of a run's, paragraph's or row's properties, less their tracked changes and these."""
    if properties is None:
        return None
    copied = deepcopy(properties)
    for each in list(descendants(copied, *_RECORDED_CHANGES, *without)):
        remove(each)
    return copied
