"""Accepts every tracked change in a part of a Word file, as Word's own command does."""

from redraft.exchange.word.elements import (
    Element,
    attribute,
    child,
    descendants,
    is_properties,
    name_of,
    parent_of,
    remove,
)

_DELETIONS, _INSERTIONS = ("del", "moveFrom"), ("ins", "moveTo", "cellIns")
_HISTORY = (
    *(f"{each}PrChange" for each in ("r", "p", "sect", "tbl", "tr", "tc")),
    *(f"move{way}Range{edge}" for way in ("From", "To") for edge in ("Start", "End")),
    *("tblPrExChange", "tblGridChange", "numberingChange"),
)
_RANGES = ("bookmarkStart", "bookmarkEnd", "commentRangeStart", "commentRangeEnd")
_REFERENCES = ("commentReference", "footnoteReference", "endnoteReference")


def accept_all(root: Element) -> set[str | None]:
    """Accept the changes, and return their ids."""
    changes = list(descendants(root, *_DELETIONS, *_INSERTIONS, *_HISTORY, "cellDel"))
    joined: list[Element] = []
    rows: list[Element] = []
    for change in changes:
        parent, name = parent_of(change), name_of(change)
        if name in _INSERTIONS:
            for each in list(change):
                change.addprevious(each)
        elif name == "cellDel" or (name in _DELETIONS and name_of(parent) == "trPr"):
            rows.append(parent_of(parent))
        elif name in _DELETIONS and name_of(parent) == "rPr" and name_of(parent_of(parent)) == "pPr":
            joined.append(parent_of(parent_of(parent)))
        remove(change)
        while not len(parent) and name_of(parent) in ("rPr", "pPr", "trPr", "hyperlink", "fldSimple"):
            emptied, parent = parent, parent.getparent()  # type: ignore[assignment]
            remove(emptied)
    for row in rows:
        _remove_row(row)
    for paragraph in joined:
        if paragraph.getparent() is not None:
            _remove_mark(paragraph)
    return {attribute(each, "id") for each in changes}


def _remove_row(row: Element) -> None:
    """Remove a row or a cell. Comments and notes that lay in it move to the paragraph after the table."""
    table = next(row.iterancestors("{*}tbl"), None)
    following = None if table is None else next(table.itersiblings("{*}p"), None)
    for node in list(descendants(row, *_RANGES, *_REFERENCES)):
        if following is not None:
            following.append(parent_of(node) if name_of(node) in _REFERENCES else node)
    remove(row)
    if table is not None and next(descendants(table, "tr"), None) is None:
        remove(table)


def _remove_mark(paragraph: Element) -> None:
    """Run the paragraph into the next one. An emptied one goes, unless Word needs it there."""
    content = [each for each in paragraph if not is_properties(each) and name_of(each) != "proofErr"]
    before, after = (
        next(paragraph.itersiblings("{*}p", "{*}tbl", "{*}sdt", preceding=back), None)
        for back in (True, False)
    )
    if all(name_of(each) in _RANGES for each in content):
        # A story must end in a paragraph, and two tables with none between them would become one.
        if name_of(after) == "p" or name_of(before) == "p" or (before is None and after is not None):
            for each in content:
                paragraph.addprevious(each)
            remove(paragraph)
    elif after is not None and name_of(after) == "p":
        at = int(child(after, "pPr") is not None)
        after[at:at] = content
        remove(paragraph)
