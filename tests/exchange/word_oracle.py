"""Accepts or rejects tracked changes as Word does, and describes a file, without the code under test."""

import io
import zipfile

from lxml import etree

STORIES = ("word/document.xml", "word/footnotes.xml", "word/endnotes.xml")
_TEXT = ("t", "delText")
_CONTAINERS = ("r", "ins", "del", "hyperlink", "sdt", "sdtContent", "smartTag", "fldSimple")


def tag(node):
    return etree.QName(node).localname


def attribute(node, name):
    return next((value for key, value in node.items() if key.endswith(f"}}{name}")), None)


def parts(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist()}


def stories(data):
    return [etree.fromstring(xml) for name, xml in sorted(parts(data).items()) if name in STORIES]


def canonical(node):
    return etree.tostring(node, method="c14n", exclusive=True)


def resolve(data, *, accept, author):
    """Return the file with all of one author's changes accepted, or rejected."""
    with zipfile.ZipFile(made := io.BytesIO(), "w") as archive:
        for name, xml in parts(data).items():
            if name in STORIES:
                _resolve_story(root := etree.fromstring(xml), "del" if accept else "ins", author)
                xml = etree.tostring(root)
            archive.writestr(name, xml)
    return made.getvalue()


def _resolve_story(root, gone, author):
    joined = []
    for change in list(root.iter("{*}ins", "{*}del", "{*}pPrChange")):
        parent = change.getparent()
        if attribute(change, "author") != author:
            continue
        if tag(change) == "pPrChange":
            if gone == "ins":
                parent[:] = [*change[0], *parent.iterchildren("{*}rPr", "{*}sectPr"), change]
        elif tag(change) != gone:
            for each in list(change):
                change.addprevious(each)
                for node in each.iter("{*}delText", "{*}delInstrText"):
                    node.tag = node.tag.replace("delText", "t").replace("delInstr", "instr")
        elif tag(parent) == "trPr":
            parent.getparent().getparent().remove(parent.getparent())
        elif tag(parent) == "rPr":
            joined.append(parent.getparent().getparent())
        parent.remove(change)
    for table in [each for each in root.iter("{*}tbl") if each.find(".//{*}tr") is None]:
        table.getparent().remove(table)
    for paragraph in joined:
        content = [each for each in paragraph if tag(each) != "pPr"]
        following = next(paragraph.itersiblings("{*}p", "{*}tbl", "{*}sdt"), None)
        if following is not None and tag(following) == "p":
            at = int(following.find("{*}pPr") is not None)
            following[at:at] = content
        elif any(each.text for each in paragraph.iter("{*}t")):
            continue
        paragraph.getparent().remove(paragraph)


def describe(data):
    """Return each paragraph's style, with its characters and objects and the formatting of each.

    How the characters are divided among runs does not count.
    """
    return [
        (_describe_properties(each.find("{*}pPr")), list(_describe_content(each, ())))
        for root in stories(data)
        for each in root.iter("{*}p")
    ]


def _describe_properties(properties):
    own = () if properties is None else properties
    return [canonical(each) for each in own if len(each) or tag(each) != "rPr"]


def _describe_content(parent, context):
    for node in parent:
        if tag(node) in _CONTAINERS:
            own = _describe_properties(node.find("{*}rPr")), attribute(node, "author")
            yield from _describe_content(node, (*context, tag(node), own))
        elif tag(node) in _TEXT:
            yield from ((each, context) for each in node.text or "")
        elif not tag(node).endswith("Pr"):
            yield tag(node), context
