"""Writes Word files. Each line is a paragraph, so the text can be read back exactly.

python-docx is slow to import: import this module where it is used.
"""

import io
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache
from itertools import count

import docx
import regex
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml.ns import qn
from docx.shared import Inches, Pt
from lxml import etree

from redraft.exchange.exporting.redline import (
    ChangeKind,
    Comment,
    CommentEdge,
    RedlinePiece,
    clean_for_word,
    redline,
)

_REVISIONS = {"deleted": "w:del", "inserted": "w:ins"}
_RTL = r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]"
_STARTS_RTL = regex.compile(rf"\P{{Bidi_Class=L}}*?{_RTL}")
_RTL_STRETCH = regex.compile(rf"({_RTL}(?:\P{{Bidi_Class=L}}*{_RTL})?\p{{M}}*)")
_BLANK_LINE = re.compile(r"\S\s*?\n[ \t]*\n\s*\S")
_UNUSED_PARTS = ("stylesWithEffects", "thumbnail", "customXml", "numbering", "webSettings")


def clean_docx(text: str, title: str, *, banner: str | None = None) -> bytes:
    """Return the text as a Word file. `banner` heads every page."""
    text = clean_for_word(text)
    document = _new_document(title, text, banner)
    _Body(document, "", 0).write([RedlinePiece(text, "kept")])
    return _to_bytes(document)


def tracked_docx(
    original: str,
    final: str,
    comments: Sequence[Comment],
    title: str,
    author: str,
    *,
    banner: str | None = None,
) -> bytes:
    """Return a Word file with tracked changes and comments.

    Accepting every change gives `final`, and rejecting every change gives `original`.
    """
    document = _new_document(title, clean_for_word(final), banner)
    for comment in comments:  # They are numbered from 0, as their edges are.
        name = _one_line(comment.author)
        document.comments.add_comment(clean_for_word(comment.text), name, name[:1].upper())
    _Body(document, _one_line(author), len(comments)).write(list(redline(original, final, comments)))
    return _to_bytes(document)


class _Body:
    def __init__(self, document: Document, author: str, first_id: int) -> None:
        self._body = document.element.body
        self._signature = {"author": author, "date": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"}
        self._ids = count(first_id)

    def write(self, stream: Sequence[RedlinePiece | CommentEdge]) -> None:
        section = self._body[-1]
        paragraph = _add(self._body, "w:p")
        for each in stream:
            if isinstance(each, CommentEdge):
                _add_comment_edge(paragraph, each)
                continue
            for at, line in enumerate(each.text.split("\n")):
                if at:
                    self._end_paragraph(paragraph, each.fate)
                    paragraph = _add(self._body, "w:p")
                if line:
                    _add_runs(self._add_revision(paragraph, each.fate), line, each.fate)
        # Word can neither insert nor delete the last paragraph mark, so it stands for no line end.
        self._end_paragraph(paragraph, "kept")
        self._body.append(section)

    def _add_revision(self, parent: etree._Element, fate: ChangeKind) -> etree._Element:
        if fate == "kept":
            return parent
        return _add(parent, _REVISIONS[fate], id=str(next(self._ids)), **self._signature)

    def _end_paragraph(self, paragraph: etree._Element, fate: ChangeKind) -> None:
        """Finish a paragraph, and record in its properties whether its end mark is inserted or deleted."""
        words = "".join(node.text or "" for node in paragraph.iter(qn("w:t"), qn("w:delText")))
        properties = _add(paragraph, "w:pPr")
        paragraph.insert(0, properties)
        if _STARTS_RTL.match(words):
            _add(properties, "w:bidi")
        if fate != "kept":
            self._add_revision(_add(properties, "w:rPr"), fate)


def _add_runs(parent: etree._Element, line: str, fate: ChangeKind) -> None:
    for at, stretch in enumerate(_RTL_STRETCH.split(line)):
        if not stretch:
            continue
        run = _add(parent, "w:r")
        if at % 2:
            _add(_add(run, "w:rPr"), "w:rtl")
        for part in filter(None, re.split("(\t)", stretch)):
            if part == "\t":
                _add(run, "w:tab")
            else:
                node = _add(run, "w:delText" if fate == "deleted" else "w:t")
                node.set(qn("xml:space"), "preserve")
                node.text = part


def _add_comment_edge(paragraph: etree._Element, edge: CommentEdge) -> None:
    _add(paragraph, "w:commentRangeStart" if edge.opens else "w:commentRangeEnd", id=str(edge.comment))
    if not edge.opens:
        _add(_add(paragraph, "w:r"), "w:commentReference", id=str(edge.comment))


def _add(parent: etree._Element, tag: str, **attributes: str) -> etree._Element:
    return etree.SubElement(parent, qn(tag), {qn(f"w:{name}"): value for name, value in attributes.items()})


def _one_line(text: str) -> str:
    """Return the text on one line, cut to Word's limit for a title or a name."""
    return " ".join(clean_for_word(text).split())[:255]


def _new_document(title: str, text: str, banner: str | None) -> Document:
    document = docx.Document(io.BytesIO(_template()))
    properties = document.core_properties
    properties.title = _one_line(title)
    properties.created = properties.modified = datetime.now(UTC)
    # Blank lines are empty paragraphs, which already hold the others apart.
    document.styles["Normal"].paragraph_format.space_after = Pt(0 if _BLANK_LINE.search(text) else 8)
    if banner:
        document.sections[0].header.paragraphs[0].add_run(banner).bold = True
    return document


@cache
def _template() -> bytes:
    """Return python-docx's template, without its unused parts and styles.

    Each file of a batch would otherwise parse and carry 800 KB of styles.
    """
    document = docx.Document()
    for relations in (document.part.rels, document.part.package.rels):
        for key in [key for key, each in relations.items() if each.reltype.endswith(_UNUSED_PARTS)]:
            del relations[key]
    styles = document.styles
    for node in styles.element.xpath("w:latentStyles | w:style[not(@w:default)]"):
        styles.element.remove(node)
    styles.add_style("Header", WD_STYLE_TYPE.PARAGRAPH, builtin=True)
    styles.add_style("Comment Text", WD_STYLE_TYPE.PARAGRAPH, builtin=True)
    styles.add_style("Comment Reference", WD_STYLE_TYPE.CHARACTER, builtin=True)
    styles["Normal"].font.name = "Calibri"
    # Below 15, Word opens the file in compatibility mode.
    for setting in document.settings.element.xpath("w:compat/*[@w:name='compatibilityMode']"):
        setting.set(qn("w:val"), "15")
    section = document.sections[0]
    section.left_margin = section.right_margin = Inches(1)
    properties = document.core_properties
    properties.author = properties.last_modified_by = "Redraft"
    properties.comments = ""
    return _to_bytes(document)


def _to_bytes(document: Document) -> bytes:
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()
