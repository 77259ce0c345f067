import gzip
import io
import json
import zipfile

import openpyxl
import pytest

from redraft.exchange.importing.file_types import files
from tests.importing.reading import lines, read, refusal, story
from tests.test_cli import cli, said

CLEAN = 'id,draft,critique\n007,NA,"Café ""Müller"", €9\nor so"\n8,B,\n'
EXPECTED = [("007", [(0, "NA", 'Café "Müller", €9\nor so')]), ("8", [(0, "B")])]
ROWS = [{"id": "007", "draft": "NA", "critique": 'Café "Müller", €9\nor so'}, {"id": 8, "draft": "B"}]


def separated(mark):
    return CLEAN.replace(",", mark).replace(f"{mark} €", ", €")


def zipped(name, content, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        archive.writestr(name, content)
    return file.getvalue()


def workbook():
    book = openpyxl.Workbook()
    book.active.append(["Read me", "first"])
    sheet = book.create_sheet("Loop")
    for row in (
        ["May's drafts"],
        [],
        ["ID", "Draft", "Critique"],
        [7, "NA", ROWS[0]["critique"]],
        [8.0, "B"],
    ):
        sheet.append(row)
    sheet["A4"].number_format = "000"
    book.save(file := io.BytesIO())
    return file.getvalue()


SAVED = {
    **{f"{name}.csv": CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")},
    "semicolons.csv": separated(";"),
    "stated.csv": "sep=;\n" + separated(";"),
    "tabs.tsv": separated("\t"),
    "crlf.csv": CLEAN.replace("\n", "\r\n"),
    "titled.csv": "Drafts of May,,\nExported by,the desk\n,,\n" + CLEAN.replace("id,draft", " ID ,DRAFT"),
    "gaps.csv": CLEAN.replace("\n8", "\n\n,,\nid,draft,critique\n8"),
    "fenced.csv": f"```csv\n{CLEAN}```\n",
    "summed.csv": CLEAN.replace("\n007", "\n,,(text)\n007") + "Total,2,\n",
    "fenced.jsonl": f"```json\n{lines(*ROWS)}```\n",
    "fenced.json": f"```json\n{json.dumps(ROWS, indent=1)}\n```",
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "packed.zip": zipped("a.csv", CLEAN),
    "book.xlsx": workbook(),
    "list.json": json.dumps(ROWS, indent=2),
    "wrapped.json": json.dumps({"data": ROWS, "meta": {}}),
    "lines.json": lines(*ROWS),
    "spread.jsonl": "\n".join(json.dumps(row, indent=2) for row in ROWS),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(name):
    assert [(run.id, story(run)) for run in read(SAVED[name], name)] == EXPECTED


def test_an_accent_far_into_a_windows_file():
    content = "draft\n" + "".join(f"{number} {'a' * 3000}\n" for number in range(100)) + "Café £9"
    assert read(content.encode("cp1252"))[-1].rounds[0].draft == "Café £9"


def test_a_stray_byte_makes_a_guess_that_is_named_and_can_be_overruled(tmp_path):
    (path := tmp_path / "a.csv").write_bytes("draft\nCafé €\n".encode() + b"caf\xe9\n")
    assert "row 3: draft: holds a byte that is not UTF-8" in said("import", path, "--encoding=UTF8", status=2)
    assert "is not an encoding" in said("import", path, "--encoding=rot13", status=2)
    assert "is not UTF-8, and was read as" in said("import", path)


@pytest.mark.parametrize(("command", "name"), [("import", "a.csv"), ("run", "a.csv"), ("run", "a.txt")])
def test_a_stated_encoding_is_used_and_needs_no_note(tmp_path, command, name):
    (path := tmp_path / name).write_bytes("draft\nIt cost £20 señor.".encode("mac_roman"))
    assert "read as" not in said(command, path, "--encoding", "macintosh")
    assert "£20 señor" in cli("export", "runs")


@pytest.mark.parametrize("shift", range(3))
def test_utf_8_that_the_sample_cuts_in_the_middle_of_a_character_is_still_utf_8(shift):
    content = "draft\n" + "a" * shift + "".join(f"{number}{'稿' * 1000}\n" for number in range(100))
    assert read(content.encode())[-1].rounds[0].draft == "99" + "稿" * 1000


def test_tsv_without_quoting():
    assert story(read('id\tdraft\nx\t"Yes," she said\n', "a.tsv")[0]) == [(0, '"Yes," she said')]


def test_a_json_list_longer_than_one_read_reports_progress():
    rows, shares = [{"id": n, "draft": "é" * 900} for n in range(600)], []
    runs = read(json.dumps(rows), "a.json", on_progress=lambda done, _: shares.append(done))
    assert [run.id for run in runs] == [str(n) for n in range(600)]
    assert 0 < shares[0] < 1


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.csv", 'id,draft\nx,"open\ny,B\n', "from row 2: a quotation mark is not closed"),
        ("a.csv", "id,draft\nx,one, two\ny,B", "row 2: has more cells than the header"),
        ("a.json", json.dumps(ROWS)[:-1], "may be cut short"),
        ("a.json", '[{"draft": "A"},\n{oops}]', "not valid JSON in row 2"),
        ("a.json", "[" * 100_000, "64 levels"),
        ("a.xls", bytes.fromhex("d0cf11e0a1b11ae1"), "Save it as .xlsx"),
        ("a.xlsx", zipped("xl/workbook.xml", "<"), "is damaged"),
        ("a.zip", zipped("a.csv", CLEAN, zipfile.ZIP_BZIP2), "is damaged"),
    ],
    ids=range(8),
)
def test_a_broken_file_names_its_cause(name, content, advice):
    message = refusal(content, name)
    assert name in message
    assert advice in message


def test_an_unknown_sheet_lists_the_others():
    assert "Choose one of Sheet, Loop" in refusal(SAVED["book.xlsx"], "a.xlsx", sheet="June")


def test_what_unpacks_past_the_limit_is_refused(monkeypatch):
    for module in ("redraft.exchange.errors", files.__name__):
        monkeypatch.setattr(f"{module}.MAX_BYTES", 10_000)
    blank = b" " * 20_000
    book = zipped("xl/workbook.xml", blank)
    for content in (gzip.compress(blank), zipped("a.csv", blank), book, zipped("a.xlsx", book)):
        assert "unpacks to more than the limit of 200 MB" in refusal(content, "bomb")
