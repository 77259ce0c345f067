import io
import random
from contextlib import suppress

import pytest
from click.testing import CliRunner

from cli.main import redraft
from redraft.errors import RedraftError
from redraft.exchange.documents.read import read_document
from services.workspace import current
from tests.exchange.documents import pdf_file, with_part, word_file

OLE = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600)
BODY = "word/document.xml"


def read(data, name, role="draft"):
    return read_document(io.BytesIO(data), name, role)


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def row(*cells, marks=""):
    return (
        f"<w:tr><w:trPr>{marks}</w:trPr>{''.join(f'<w:tc><w:p>{run(c)}</w:p></w:tc>' for c in cells)}</w:tr>"
    )


def test_word_is_read_in_order_with_tables_and_notes_and_changes_accepted():
    xml = f"""
    <w:p><w:pPr><w:tabs><w:tab/></w:tabs><w:rPr><w:del/></w:rPr></w:pPr>{run("It cost ")}
      <w:del><w:r><w:tab/><w:delText>30</w:delText></w:r></w:del><w:ins>{run("20")}</w:ins></w:p>
    <w:p><w:moveFrom>{run("moved")}</w:moveFrom><w:hyperlink>{run(" pounds.")}</w:hyperlink>
      <w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r><w:r><w:instrText>PAGE</w:instrText></w:r></w:p>
    <w:tbl>{row("Item", "Cost")}{row("Gone", "1", marks="<w:del/>")}{row("Wall", "20")}</w:tbl>
    <w:sdt><w:sdtContent><w:p><w:moveTo>{run("moved")}</w:moveTo></w:p></w:sdtContent></w:sdt>"""
    notes = f'<w:footnotes xmlns:w="w"><w:footnote><w:p>{run("Before tax.")}</w:p></w:footnote></w:footnotes>'
    data = with_part(word_file("A\ttitle", xml=xml), "word/footnotes.xml", [notes.encode()])
    assert (
        read(data, "a.DOCX").text
        == "A\ttitle\nIt cost 20 pounds.\nItem | Cost\nWall | 20\nmoved\n\nBefore tax."
    )


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        *((name, "Café £20 🙂\nNext.") for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32")),
        ("utf-16-le", "The wall cost £20 million, and no more."),
        ("cp1252", "It cost £20."),
        ("cp1252", "“Déjà vu” – the café’s 5 m² cost €9."),
        ("cp1252", "Die Größe der Straße überrascht."),
        (
            "cp1250",
            "Rada miasta przeznaczyła dwadzieścia milionów złotych na budowę wałów. Prace będą trwały rok.",
        ),
        ("cp1251", "Городской совет выделит двадцать миллионов на строительство стены в гавани."),
        ("cp932", "市議会は港の防波堤の建設に二千万円を支出することを決めました。"),
        ("gb18030", "市议会决定拨款两千万元用于修建港口的防波堤，工程将在明年春天开始。"),
    ],
)
def test_text_comes_in_any_common_encoding(encoding, text):
    document = read(text.replace("\n", "\r\n").encode(encoding), "a.txt")
    assert document.text == text
    assert (document.note is None) == (encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32"))


def test_a_pdf_has_its_lines_joined_and_its_empty_pages_named():
    lines = [
        "Minutes",
        "The council voted on Tuesday evening that it will spend £20",
        "million on the wall.",
        "End.",
    ]
    document = read(pdf_file(lines, [], password=""), "a.pdf")
    assert document.text == f"Minutes\n{lines[1]} {lines[2]}\nEnd."
    assert "no text on 1 page (2)" in document.note


@pytest.mark.parametrize(
    ("name", "make", "says"),
    [
        ("scan.pdf", lambda: pdf_file([]), "OCR"),
        ("locked.pdf", lambda: pdf_file(["Hi"], password="x"), "encrypted with a password"),
        ("cut.pdf", lambda: pdf_file(["Hi"])[:200], "damaged"),
        ("bomb.pdf", lambda: pdf_file(["Hi"], padding=80 << 20), "unpacks"),
        ("old.doc", lambda: OLE, "save it as .docx"),
        ("renamed.docx", lambda: OLE, "old .doc"),
        ("locked.docx", lambda: OLE + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("cut.docx", lambda: word_file("Hi")[:900], "damaged"),
        ("xml.docx", lambda: with_part(word_file(), BODY, [b"<a><b></a>"]), "damaged"),
        (
            "dtd.docx",
            lambda: with_part(word_file(), BODY, [b'<!DOCTYPE t [<!ENTITY a "b">]><t>&a;</t>']),
            "damaged",
        ),
        ("bomb.docx", lambda: with_part(word_file(), BODY, [bytes(1 << 20)] * 201), "200 MB"),
        ("long.docx", lambda: word_file("x" * 200_001), "200,000 characters"),
        ("long.md", lambda: b"x" * 200_001, "200,000 characters"),
        ("empty.docx", word_file, "no text"),
        ("empty.txt", bytes, "no text"),
        ("noise.txt", lambda: random.Random(1).randbytes(2000), "not text"),
        ("a.rtf", lambda: b"{\\rtf1 Hi}", "Rich Text"),
        ("a.png", lambda: b"\x89PNG", "not a kind of file"),
    ],
)
def test_a_bad_file_is_named_with_its_remedy(name, make, says):
    with pytest.raises(RedraftError, match=f"^{name} .*{says}"):
        read(make(), name)


def test_a_source_may_be_longer_than_a_draft():
    assert len(read(b"x" * 200_001, "a.md", "source").text) == 200_001


@pytest.mark.parametrize(("name", "make"), [("a.docx", word_file), ("a.pdf", lambda line: pdf_file([line]))])
def test_damage_anywhere_gives_text_or_a_refusal(name, make):
    chance, whole = random.Random(4), make("The wall.")
    for _ in range(200):
        data = bytearray(whole)
        for _ in range(5):
            data[chance.randrange(-900, 900) % len(data)] = chance.randrange(256)
        with suppress(RedraftError):
            assert read(bytes(data), name).text.strip()


def test_run_takes_a_document_with_its_sources(tmp_path, monkeypatch, inputs):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "brief.docx").write_bytes(word_file("The wall cost £30 million."))
    (tmp_path / "minutes.pdf").write_bytes(pdf_file(["The wall cost £20 million."]))
    (tmp_path / "scan.pdf").write_bytes(pdf_file([]))
    (tmp_path / "notes.txt").write_bytes("The café is shut.".encode("cp1252"))

    def cli(*arguments):
        return CliRunner().invoke(redraft, ["run", *arguments])

    refused = cli("brief.docx", "--source", "scan.pdf")
    assert (refused.exit_code, "scan.pdf has no text" in refused.stderr) == (2, True)
    assert "--source goes with a document" in cli(str(inputs / "drafts.csv"), "--source", "notes.txt").stderr
    assert not current().batch_names()

    command = ("brief.docx", "--source", "minutes.pdf", "--source", "notes.txt")
    assert "notes.txt is not UTF-8" in cli(*command).stderr
    stored = current().batch("brief").run("brief")
    assert [each.id for each in stored.task.sources] == ["minutes.pdf", "notes.txt"]
    assert stored.final.draft == "The wall cost £20 million."
    assert "already finished" in cli(*command).stderr
    (tmp_path / "brief.docx").write_bytes(word_file("Another text."))
    assert "Use another batch." in cli(*command).stderr
