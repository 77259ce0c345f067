"""Makes the empty Word file that a new one starts from."""

import io
from functools import cache

from redraft.exchange.word.elements import add, child, descendants, make
from redraft.exchange.word.package import Package
from redraft.exchange.word.revisions import make_runs, one_line

_UNUSED_PARTS = ("stylesWithEffects", "thumbnail", "customXml", "numbering", "webSettings")
_HEADING_SIZES = (20, 15, 13, 11, 11, 11, 11, 11, 11)


def new_package(title: str, *, is_spaced: bool) -> Package:
    """Return an empty file. `is_spaced` puts room after each paragraph."""
    package = Package(_make_template(is_spaced))
    properties = package.find("docProps/core.xml")
    assert properties is not None
    next(descendants(properties, "title")).text = one_line(title)
    for each in list(descendants(properties, "created", "modified")):
        properties.remove(each)
    return package


def add_banner(package: Package, text: str) -> None:
    """Put a line in bold at the head of every page."""
    body = child(package.document, "body")
    assert body is not None
    sections = list(descendants(body, "sectPr")) or [add(body, "sectPr")]
    own = {each.get(f"{{{package.relationships}}}id") for each in descendants(body, "headerReference")}
    targets = package.targets(package.main)
    headers = [package.find(package.resolve(target)) for id_, target in targets.items() if id_ in own]
    kinds = {value for each in descendants(sections[0], "headerReference") for value in each.values()}
    # Later sections take the first one's headers, unless they have their own.
    for kind in ("first", "even", "default"):
        if kind not in kinds and (kind != "first" or child(sections[0], "titlePg") is not None):
            headers.append(header := package.make_root("hdr"))
            sections[0].insert(0, reference := make(body, "headerReference", type=kind))
            reference.set(f"{{{package.relationships}}}id", package.add_part("header", header))
    add(bold := make(body, "rPr"), "b")
    for root in (each for each in headers if each is not None):
        root.insert(0, paragraph := make(body, "p"))
        paragraph.extend(make_runs(body, text, bold))


@cache
def _make_template(is_spaced: bool) -> bytes:
    """Return python-docx's template with a few styles of ours, in place of its 800 KB of them."""
    # It is slow to import.
    import docx
    from docx.enum.style import WD_STYLE_TYPE
    from docx.oxml.ns import qn
    from docx.shared import Inches, Pt, RGBColor

    document = docx.Document()
    for relations in (document.part.rels, document.part.package.rels):
        for key in [key for key, each in relations.items() if each.reltype.endswith(_UNUSED_PARTS)]:
            del relations[key]
    styles = document.styles
    for node in styles.element.xpath("w:latentStyles | w:style[not(@w:default or @w:styleId='TableGrid')]"):
        styles.element.remove(node)
    styles["Normal"].font.name = "Calibri"
    styles["Normal"].paragraph_format.space_after = Pt(8 if is_spaced else 0)
    names = (
        *(f"Heading {rank}" for rank in range(1, 10)),
        "Quote",
        "List Bullet",
        "List Number",
        "Code",
        "Table Text",
    )
    for name in names:
        styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH, builtin=name not in names[-2:]).base_style = styles[
            "Normal"
        ]
    for rank, size in enumerate(_HEADING_SIZES):
        heading = styles[names[rank]]
        heading.font.size, heading.font.bold, heading.quick_style = Pt(size), True, rank < 3
        heading.paragraph_format.keep_with_next, heading.paragraph_format.space_before = True, Pt(size)
        add(heading.element.pPr, "outlineLvl", val=rank)
        heading.next_paragraph_style = styles["Normal"]
    styles["Quote"].font.italic, styles["Quote"].paragraph_format.left_indent = True, Inches(0.4)
    for name in ("List Bullet", "List Number", "Code"):
        add(styles[name].element.get_or_add_pPr(), "contextualSpacing")
    cell = styles["Table Text"].paragraph_format
    cell.space_before = cell.space_after = Pt(2)
    for font in (styles["Code"].font, styles.add_style("Code Char", WD_STYLE_TYPE.CHARACTER).font):
        font.name, font.size = "Consolas", Pt(9.5)
    link = styles.add_style("Hyperlink", WD_STYLE_TYPE.CHARACTER, builtin=True).font
    link.underline, link.color.rgb = True, RGBColor(0x05, 0x63, 0xC1)
    # Below 15, Word opens the file in compatibility mode.
    for setting in document.settings.element.xpath("w:compat/*[@w:name='compatibilityMode']"):
        setting.set(qn("w:val"), "15")
    section = document.sections[0]
    section.left_margin = section.right_margin = Inches(1)
    properties = document.core_properties
    properties.author = properties.last_modified_by = "Redraft"
    properties.comments = ""
    document.save(file := io.BytesIO())
    return file.getvalue()
