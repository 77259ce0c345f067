import csv
import io
import zipfile

import openpyxl
import pytest
from openpyxl.utils.escape import unescape

from redraft.exchange.exporting import spreadsheet
from redraft.exchange.exporting.spreadsheet import MAX_CELL, csv_row, write_xlsx
from tests.exchange.test_training import approve, cli, revised
from tests.storage.builders import decide, decision, filled

TEXTS = [
    "007",
    "1e5",
    "=1+1",
    "-2",
    "#N/A",
    "TRUE",
    " a\r\nb ",
    "\x00=1\x1b\uffff",
    "_x0041_",
    "_x0041\x01",
    "😀",
]


def workbook(rows):
    write_xlsx(file := io.BytesIO(), "Rows", ["text"], rows)
    return file


def test_a_workbook_keeps_text_as_text():
    file = workbook([[text] for text in TEXTS])
    cells = openpyxl.load_workbook(file)["Rows"]["A"][1:]
    assert [unescape(cell.value) for cell in cells] == TEXTS
    assert {cell.data_type for cell in cells} == {"s"}
    assert b"<f>" not in zipfile.ZipFile(file).read("xl/worksheets/sheet1.xml")


@pytest.mark.parametrize(
    "text", ["a" * 40_000, "😀" * 20_000, "=" + "\x01" * 9_000], ids=["plain", "wide", "escaped"]
)
def test_a_long_cell_is_cut_and_says_so(text):
    in_book = openpyxl.load_workbook(workbook([[text]]))["Rows"]["A2"].value
    ((in_csv,),) = csv.reader([csv_row([text])])
    for cell in (in_book, in_csv):
        assert len(cell.encode("utf-16-le")) // 2 <= MAX_CELL
        assert cell.endswith("has the whole text.]")
    assert unescape(in_book).startswith(text[:4_000])


def test_a_full_sheet_runs_on_to_another(monkeypatch):
    monkeypatch.setattr(spreadsheet, "MAX_ROWS", 3)
    book = openpyxl.load_workbook(workbook([[number] for number in range(4)]))
    assert [[cell.value for cell in sheet["A"]] for sheet in book] == [["text", 0, 1], ["text", 2, 3]]


@pytest.mark.parametrize("mark", ["\u200e", "\u202e", "\u2066", "\ufeff \u00ad", "\u034f", "\x85"])
def test_no_formula_hides_behind_an_invisible_mark(mark):
    assert csv_row([f"{mark}=1", f"{mark}one"]) == f"'{mark}=1,{mark}one\r\n"


def test_no_formula_hides_behind_a_control_character_or_another_separator():
    assert (
        csv_row(["\x00=1", "a;=1", "a\t=1", "007", 0, None, True])
        == '\'\x00=1,"a;=1","a\t=1",007,0,,true\r\n'
    )


def test_the_files_ending_chooses_the_format(home, tmp_path):
    labels = [decision(name, run="007", reviewer=name) for name in ("r1", "r2")]
    decide(filled(home, revised("007")), *labels, approve("c", "long " * 9_000, run="007"))
    assert "Cut short in 1 row" in cli("export", "decisions", "-o", tmp_path / "out.xlsx").stderr
    header, *rows = openpyxl.load_workbook(tmp_path / "out.xlsx")["Decisions"].values
    assert header[:6] == ("batch", "run", "round", "reviewer", "action", "verdict")
    assert [row[1:5] for row in rows] == [
        ("007", 0, "r1", "label"),
        ("007", 0, "r2", "label"),
        ("007", 1, "r1", "approve"),
    ]
    cli("export", "decisions", "--question", "verdict", "-o", tmp_path / "out.csv")
    piped = cli("export", "decisions", "--question", "verdict", "--format", "csv").stdout_bytes
    assert (tmp_path / "out.csv").read_bytes() == b"\xef\xbb\xbf" + piped
    assert len(piped.splitlines()) == 3
