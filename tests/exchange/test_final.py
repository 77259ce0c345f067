import csv
import io
import json
import re
import subprocess
import sys
import zipfile

import docx
import pytest
from click.testing import CliRunner

from cli.main import redraft
from redraft.analysis.run_filters import RunFilters
from redraft.records import Decision
from services.analysis.search import search
from services.importing.imports import import_file
from services.workspace import current
from tests.browser.harness import ROOT
from tests.exchange.documents import comments, resolved

DRAFT = "It cost £30 million.\n\nLocals are thrilled. Work starts soon."
REVISION = "It cost £20 million.\n\nLocals are thrilled. Work starts soon."
FINDINGS = [
    {"quote": "£30 million", "problem": "Wrong figure.", "severity": 5, "fix": "Say £20 million."},
    {"quote": "thrilled", "problem": "Informal."},
    {"problem": "No date."},
]


def load(*ids):
    rounds = [{"draft": DRAFT, "verdict": "fail", "findings": FINDINGS}, {"draft": REVISION}]
    rows = [{"id": id_, "sources": ["It cost £20 million."], "rounds": rounds} for id_ in ids]
    import_file(current(), io.BytesIO(json.dumps(rows).encode()), "b.json")


def decide(run, action, question="copy", round=1, **fields):
    batch = current().batch("b")
    with batch.deciding() as store:
        id_ = str(len(batch.ledger.ids))
        store(
            Decision(id=id_, run=run, round=round, reviewer="r1", action=action, question=question, **fields)
        )
    return id_


def export(*arguments):
    return CliRunner().invoke(redraft, ["export", "final", *map(str, arguments)])


def unpacked(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return archive, list(
        csv.DictReader(io.StringIO(archive.read("index.csv").decode("utf-8-sig"), newline=""))
    )


@pytest.fixture
def decided():
    load("yes", "back", "no", "open")
    decide("yes", "approve", text=REVISION + " By hand.", note="=1+1")
    decide("back", "send_back", text=DRAFT)
    decide("no", "discard")
    decide("open", "undo", supersedes=decide("open", "approve", text=DRAFT))


def test_only_approved_text_goes_out_and_the_rest_is_counted(decided):
    result = export("--batch", "b")
    archive, (row,) = unpacked(result.stdout_bytes)
    assert "1 approved run. Left out 3 runs: 1 sent back, 1 discarded, 1 undecided." in result.stderr
    assert archive.namelist() == ["b/yes.docx", "b/yes.tracked.docx", "b/yes.txt", "index.csv"]
    assert (row["status"], row["reviewer"], row["note"]) == ("approved", "r1", "'=1+1")
    clean, tracked, text = (archive.read(row[kind]) for kind in ("clean", "tracked", "text"))
    assert resolved(clean, False) == resolved(tracked, True) == text.decode() == REVISION + " By hand."
    assert resolved(tracked, False) == DRAFT


def test_undecided_runs_are_marked_as_not_approved(decided, tmp_path):
    assert not export("--include-undecided", "-o", tmp_path / "out.zip").stdout_bytes
    archive, (_, row) = unpacked((tmp_path / "out.zip").read_bytes())
    assert (row["status"], row["text"]) == ("not approved", "b/not-approved/open.not-approved.txt")
    assert archive.read(row["text"]).decode() == REVISION
    header = docx.Document(io.BytesIO(archive.read(row["clean"]))).sections[0].header
    assert header.paragraphs[0].text == "NOT APPROVED"


def test_runs_are_filtered_by_the_state_of_their_copy(decided):
    states = ("approved", "sent_back", "discarded", "undecided")
    found = [
        [each.run.id for each in search(current(), None, "", RunFilters(copy=state))] for state in states
    ]
    assert found == [["yes"], ["back"], ["no"], ["open"]]


def test_comments_are_the_findings_as_people_left_them():
    load("a")
    decide("a", "wrong_severity", "finding", 0, finding=0, severity=2)
    decide("a", "false_alarm", "finding", 0, finding=1)
    at = DRAFT.index("soon")
    decide("a", "missed", "missed", 0, quote="soon", start=at, end=at + 4, note="Vague.")
    decide("a", "approve", text=REVISION + " Fees are £99 million.", waiver="Known.")
    data = unpacked(export().stdout_bytes)[0].read("b/a.tracked.docx")
    *first, _ = comments(data)
    assert first == [
        (
            "Critic",
            "Wrong figure.\nSuggested fix: Say £20 million.\nSeverity 2 of 5 · Confirmed by a reviewer",
            "£30 million",
        ),
        ("Critic", "No date.\nNot reviewed", "It cost £30 million."),
        ("r1", "Vague.\nMissed by the critic", "soon"),
    ]
    _, says, words = comments(data, accept=True)[-1]
    assert (words, says.endswith("Open in the final text")) == ("£99 million", True)


def test_any_id_gives_a_safe_and_unique_name():
    ids = [
        "../../x",
        "x",
        "X",
        "x-2",
        "x.tracked",
        "CON",
        "C:\\a",
        "🙂",
        "..",
        "日" * 400,
        "日" * 401,
        "=A1",
        "a\0\nb",
    ]
    load(*ids)
    archive, rows = unpacked(export("--include-undecided").stdout_bytes)
    assert len({name.lower() for name in archive.namelist()}) == 3 * len(ids) + 1
    for row in rows:
        stem = re.fullmatch(r"b/not-approved/(\w[\w-]*)\.not-approved\.txt", row["text"])[1]
        assert len(stem.encode()) < 100 and stem != "CON"
    assert "'=A1" in [row["run"] for row in rows]


def test_a_refusal_leaves_an_earlier_file_alone(tmp_path):
    load("a")
    (earlier := tmp_path / "out.zip").write_text("earlier")
    result = export("-o", earlier)
    assert (result.exit_code, earlier.read_text()) == (2, "earlier")
    assert "--include-undecided" in result.stderr
    assert "no folder" in export("--include-undecided", "-o", tmp_path / "none" / "a.zip").stderr


def test_a_zip_is_not_written_to_a_terminal(monkeypatch):
    monkeypatch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda _: True)
    assert "-o final.zip" in export().stderr


def test_the_document_libraries_load_only_when_used():
    code = "import sys, cli.run, cli.export, web.desk_routes; print({'docx', 'pypdf'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"
