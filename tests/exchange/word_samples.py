"""Word files with the things that an edit must leave alone."""

import base64
import io

import docx
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.exchange.documents import word_file

PIXEL = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGNoaGgAAAMEAYFL09IQAAAAAElFTkSuQmCC"
)


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*content, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(content)}</w:p>"


def cell(text, properties=""):
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{paragraph(run(text) if text else '')}</w:tc>"


def table(*rows):
    return f"<w:tbl><w:tblPr/><w:tblGrid/>{''.join(f'<w:tr>{each}</w:tr>' for each in rows)}</w:tbl>"


def _append(holder, xml):
    holder._p.extend(parse_xml(f"<w:p {nsdecls('w', 'r')}>{xml}</w:p>"))


def briefing():
    """Has headings, emphasis, lists, a table, a link, a footnote, a picture, a header and a comment."""
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Harbour board: confidential"
    document.add_heading("The harbour wall", 1)
    opening = document.add_paragraph("The repair cost ")
    opening.add_run("£30 million").bold = True
    _append(opening, run(" in all.") + '<w:r><w:footnoteReference w:id="1"/></w:r>')
    remark = opening.add_run(" Work starts in spring.")
    document.add_comment(remark, "Which month?", "Client")
    link = document.part.relate_to("https://example.org/plan", RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    _append(
        document.add_paragraph("Read "),
        f'<w:hyperlink r:id="{link}">{run("the full plan", "<w:u/>")}</w:hyperlink>'
        + run(" before you vote."),
    )
    document.add_heading("Next steps", 2)
    for text in ("Close the quay to traffic.", "Drain the inner basin.", "Pour the new footing."):
        document.add_paragraph(text, "List Number")
    for text in ("Boats move to the east jetty.", "Fees are waived meanwhile."):
        document.add_paragraph(text, "List Bullet")
    grid = document.add_table(3, 3, "Table Grid")
    texts = ("Item", "Cost", "Year", "Stone", "£12 million", "2027", "Labour", "£8 million", "2028")
    for each, text in zip((each for row in grid.rows for each in row.cells), texts, strict=True):
        each.text = text
    document.add_picture(io.BytesIO(PIXEL))
    document.add_paragraph("The board meets again ").add_run("in the autumn.").italic = True
    notes = (
        f'<w:footnotes {nsdecls("w")}><w:footnote w:id="1">'
        f"{paragraph('<w:r><w:footnoteRef/></w:r>', run(' '), run('Before tax, at present prices.'))}"
        "</w:footnote></w:footnotes>"
    )
    part = Part(
        PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes.encode(), document.part.package
    )
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(file := io.BytesIO())
    return file.getvalue()


def awkward():
    """Has fields, line breaks, bookmarks, a section, scripts, merged cells and someone's tracked changes."""
    by = 'w:author="Client" w:date="2026-01-01T00:00:00Z"'
    field = [f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>' for step in ("begin", "separate", "end")]
    parts = [
        paragraph(
            run("Spl"), run("it ru", "<w:i/>"), run("ns and a"), "<w:r><w:tab/></w:r>", run("tab here.")
        ),
        paragraph(
            run("See "),
            f"{field[0]}<w:r><w:instrText>REF wall</w:instrText></w:r>{field[1]}{run('Table one')}{field[2]}",
            run(" for the figures."),
        ),
        paragraph(),
        paragraph(run("First line of it"), "<w:r><w:br/></w:r>", run("second line of it")),
        paragraph(
            '<w:bookmarkStart w:id="7" w:name="wall"/>',
            run("An area of 40 m") + run("2", '<w:vertAlign w:val="superscript"/>'),
            '<w:bookmarkEnd w:id="7"/>',
            run(" at ") + run("nine pounds", "<w:strike/>") + run(" ten pounds a metre."),
        ),
        paragraph(
            run("The client "),
            f'<w:del w:id="8" {by}><w:r><w:delText>dislikes</w:delText></w:r></w:del>',
            f'<w:ins w:id="9" {by}>{run("rather likes")}</w:ins>',
            run(" the colour."),
        ),
        paragraph(run("This ends a section."), properties="<w:sectPr/>"),
        table(
            cell("Route") + cell("Times of day", '<w:gridSpan w:val="2"/>'),
            cell("North pier", '<w:vMerge w:val="restart"/>') + cell("7:40") + cell("8:10"),
            cell("", "<w:vMerge/>") + cell("9:40") + cell("10:10"),
        ),
        f"<w:sdt><w:sdtContent>{paragraph(run('Inside a content control.'))}</w:sdtContent></w:sdt>",
        paragraph(run("שלום עולם, and the last word."), properties='<w:jc w:val="center"/>'),
    ]
    return word_file(xml="".join(parts))
