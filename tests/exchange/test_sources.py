"""Sources as people have them: what is read, where it is said to be, and what the checks make of it."""

import io

import openpyxl
import pytest
from openpyxl.styles import Font

from redraft.checks import CHECKS
from redraft.errors import RedraftError
from redraft.exchange.documents.read import read_document
from redraft.records import Task
from tests.exchange.documents import pdf_file, with_part, word_file
from tests.exchange.word_samples import cell, paragraph, run, table

RAISED, STRUCK = '<w:vertAlign w:val="superscript"/>', "<w:strike/>"
MATH = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'


def read(data, name):
    return read_document(io.BytesIO(data.encode() if isinstance(data, str) else data), name, "source")


def word(*content):
    return word_file(xml=paragraph(*content))


def workbook(fill):
    book = openpyxl.Workbook()
    fill(book)
    book.save(file := io.BytesIO())
    return file.getvalue()


def faults(document, draft):
    found = CHECKS["figures"](Task(sources=(document.as_source(),)), draft)
    return [(each.quote, each.replacement) for each in found]


@pytest.mark.parametrize(
    ("name", "make"),
    [
        (
            "a.docx",
            lambda: word(run("The fare is "), run("$900 ", STRUCK), run("$860"), run("1", RAISED), run(".")),
        ),
        ("a.html", lambda: "<p>The fare is <del>$900</del> $860<sup>1</sup>.</p>"),
        (
            "a.html",
            lambda: '<style>.x{text-decoration:line-through}</style>The fare is <i class="x">$900</i> $860.',
        ),
    ],
)
def test_a_footnote_mark_is_no_digit_and_struck_text_supports_nothing(name, make):
    document = read(make(), name)
    assert (faults(document, "The fare is $860."), faults(document, "The fare is $900.")) == (
        [],
        [("$900", "$860")],
    )


def test_words_symbols_and_equations_are_read_or_named():
    half = "<m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>"
    symbols = (
        '<w:r><w:sym w:font="Symbol" w:char="F0B3"/></w:r>',
        '<w:r><w:sym w:font="Odd" w:char="F041"/></w:r>',
    )
    document = read(word(symbols[0], f"<m:oMath {MATH}>{half}</m:oMath>", symbols[1]), "a.docx")
    assert (document.text, "1 symbol that could not be read" in document.note) == ("≥1/2\ufffd", True)


def merged_sheet(book):
    for row in (["Route", "Fare", None, "Leaves"], ["North", 12, 6, "7:40"]):
        book.active.append(row)
    book.active.merge_cells("B1:C1")


@pytest.mark.parametrize(
    ("name", "make"),
    [
        (
            "a.docx",
            lambda: word_file(
                xml=table(
                    cell("Route") + cell("Fare", '<w:gridSpan w:val="2"/>') + cell("Leaves"),
                    "".join(map(cell, ("North", "12", "6", "7:40"))),
                )
            ),
        ),
        (
            "a.html",
            lambda: "<table><tr><th>Route<th colspan=2>Fare<th>Leaves<tr><td>North<td>12<td>6<td>7:40",
        ),
        ("a.xlsx", lambda: workbook(merged_sheet)),
        ("a.csv", lambda: "Route;Fare;Fare;Leaves\r\nNorth;12;6;7:40\r\n"),
    ],
)
def test_a_merged_cell_leaves_each_value_under_its_heading(name, make):
    assert read(make(), name).text == "Route | Fare | Fare | Leaves\nNorth | 12 | 6 | 7:40"


def test_a_web_page_loses_its_menus_and_keeps_its_headings():
    page = (
        "<nav>Home</nav><script>x=1</script><h1>Fares</h1><p>Cheap.</p><h2>Times</h2><p>Early.<p hidden>Old."
    )
    document = read(page, "a.html")
    assert document.text == "Fares\nCheap.\nTimes\nEarly."
    assert document.as_source().describe_place(document.text.index("Early")) == "a.html, under “Times”"
    assert "1 hidden passage" in document.note


def test_a_workbook_gives_units_and_sheets_and_names_what_it_left_out():
    def fill(book):
        book.active.title = "2027"
        book.active.append(["Stone", 12000, 0.25, "=B1*2", "old"])
        book.active["B1"].number_format, book.active["C1"].number_format = '"£"#,##0', "0%"
        book.active["E1"].font = Font(strike=True)
        book.create_sheet("Secret").sheet_state = "hidden"

    document = read(workbook(fill), "a.xlsx")
    assert (document.text, document.places) == (
        "2027\nStone | £12,000 | 25% | ~~old~~",
        ((0, "sheet “2027”"),),
    )
    assert "1 uncalculated formula and 1 hidden sheet" in document.note


def test_a_pdf_runs_on_over_hyphens_and_page_ends():
    opening = "The committee heard that the storm had done a great deal of dam-"
    pages = [
        [opening, "age to the well-known wall, and that there was more to come for the"],
        ["boats in the basin."],
    ]
    document = read(
        pdf_file(*(["Harbour minutes", *each, f"Page {n}"] for n, each in enumerate(pages, 1))), "a.pdf"
    )
    assert "damage to the well-known wall, and that there was more to come for the boats in" in document.text
    assert document.as_source().describe_place(document.text.index("boats")) == "a.pdf, page 2"


@pytest.mark.parametrize(
    ("name", "make", "says"),
    [
        (
            "bomb.xlsx",
            lambda: with_part(workbook(merged_sheet), "xl/x.xml", [bytes(1 << 20)] * 201),
            "200 MB",
        ),
        ("cut.xlsx", lambda: workbook(merged_sheet)[:900], "damaged"),
        ("wide.html", lambda: "<table>" + ("<tr><td>a<td colspan=200>" + "x" * 900) * 50, "too long"),
        ("deep.html", lambda: "<div>" * 5_000 + "a", "too deeply|no text"),
        ("menu.html", lambda: "<nav>Home</nav>", "no text"),
    ],
)
def test_the_limits_hold_for_each_reader(name, make, says):
    with pytest.raises(RedraftError, match=f"^{name} .*({says})"):
        read(make(), name)
