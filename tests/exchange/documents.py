"""Makes small documents, and reads Word's markup without the code under test."""

import io
import zipfile
import zlib

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject


def word_file(*lines, xml=""):
    document = docx.Document()
    for line in lines:
        document.add_paragraph(line)
    body = document.element.body
    for node in parse_xml(f"<w:body {nsdecls('w')}>{xml}</w:body>"):
        body[-1].addprevious(node)
    document.save(file := io.BytesIO())
    return file.getvalue()


def with_part(data, name, chunks):
    made = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(made, "w", zipfile.ZIP_DEFLATED) as new:
        for other in set(old.namelist()) - {name}:
            new.writestr(other, old.read(other))
        with new.open(name, "w") as part:
            part.writelines(chunks)
    return made.getvalue()


def _named(**fields):
    return DictionaryObject(
        {NameObject(f"/{k}"): NameObject(v) if isinstance(v, str) else v for k, v in fields.items()}
    )


def pdf_file(*pages, password=None, padding=0):
    """Each page is a list of lines."""
    writer = PdfWriter()
    font = _named(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica", Encoding="/WinAnsiEncoding")
    for lines in pages:
        page = writer.add_blank_page(595, 842)
        page[NameObject("/Resources")] = _named(Font=_named(F1=font))
        drawn = "BT /F1 11 Tf 14 TL 50 800 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
        data = zlib.compress(drawn.encode("cp1252") + b" " * padding)
        page.replace_contents(
            StreamObject.initialize_from_dictionary({"__streamdata__": data, **_named(Filter="/FlateDecode")})
        )
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(file := io.BytesIO())
    return file.getvalue()


def _text(node):
    return "\t" if node.tag == qn("w:tab") else node.text if node.tag in (qn("w:t"), qn("w:delText")) else ""


def resolved(data, accept):
    """The text once every change is accepted, or every one rejected."""
    gone, parts = "w:del" if accept else "w:ins", []
    paragraphs = docx.Document(io.BytesIO(data)).element.body.xpath("w:p")
    assert not paragraphs[-1].xpath("w:pPr/w:rPr/*"), "Word cannot track the last paragraph mark"
    for paragraph in paragraphs:
        nodes = paragraph.xpath(f".//w:r[not(parent::{gone})]/*")
        parts += ("\n" if each.tag == qn("w:br") else _text(each) for each in nodes)
        parts += [] if paragraph.xpath(f"w:pPr/w:rPr/{gone}") else ["\n"]
    return "".join(parts)[:-1]


def comments(data, accept=False):
    """Each comment's author, text and the words that it lies on."""
    document, words, open_ = docx.Document(io.BytesIO(data)), {}, set()
    gone = qn("w:del" if accept else "w:ins")
    for node in document.element.body.iter():
        if node.tag == qn("w:commentRangeStart"):
            open_.add(node.get(qn("w:id")))
            words[node.get(qn("w:id"))] = ""
        elif node.tag == qn("w:commentRangeEnd"):
            open_.remove(node.get(qn("w:id")))
        elif _text(node) and node.getparent().getparent().tag != gone:
            words |= {id_: words[id_] + _text(node) for id_ in open_}
    assert not open_
    assert sorted(document.element.xpath("//w:commentReference/@w:id")) == sorted(words)
    return [(each.author, each.text, words[str(each.comment_id)]) for each in document.comments]
