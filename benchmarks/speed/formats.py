"""The same runs as plain text, Markdown and Word, and a long Word file with many edits."""

import io
import random
import time
from collections.abc import Iterator
from pathlib import Path

import docx

from benchmarks.speed import runs
from redraft.exchange.documents.read import read_document
from redraft.rubrics import load_rubric
from services import jobs
from services.desk.download import DownloadRequest, write_file
from services.jobs.submit import draft_fields
from storage.workspace import Workspace

FORMATS = ("plain", "Markdown", "Word")
_TITLE = "Works this month"
_ROWS = [("Site", "Cost", "Weeks"), *((f"Site {n}", f"£{n}4,000", str(n + 6)) for n in range(1, 5))]


def _as_word(prose: str) -> bytes:
    """Has a heading, a table, and each paragraph's first two words in bold."""
    document = docx.Document()
    document.add_heading(_TITLE, 1)
    for text in prose.split("\n\n"):
        first, second, rest = text.split(" ", 2)
        (paragraph := document.add_paragraph()).add_run(f"{first} {second}").bold = True
        paragraph.add_run(f" {rest}")
    for row, cells in zip(document.add_table(len(_ROWS), 3).rows, _ROWS, strict=True):
        for cell, text in zip(row.cells, cells, strict=True):
            cell.text = text
    document.save(file := io.BytesIO())
    return file.getvalue()


def _draft_as(format_: str, prose: str) -> runs.Data:
    if format_ == "Word":
        return draft_fields(read_document(io.BytesIO(_as_word(prose)), "a.docx", "draft"))
    if format_ == "plain":
        return {"draft": "\n\n".join((_TITLE, prose, "\n".join(map(", ".join, _ROWS))))}
    paragraphs = ("**{} {}** {}".format(*each.split(" ", 2)) for each in prose.split("\n\n"))
    table = "\n".join(f"| {' | '.join(row)} |" for row in (_ROWS[0], ("---",) * 3, *_ROWS[1:]))
    return {"draft": "\n\n".join((f"# {_TITLE}", *paragraphs, table))}


def formatted_runs(format_: str, count: int) -> Iterator[runs.Data]:
    for number in range(count):
        run = runs.run(number, 300, 1 + number % 5)
        first, last = run["rounds"]
        fields = _draft_as(format_, first["draft"])
        first["draft"], last["draft"] = fields.pop("draft"), _draft_as(format_, last["draft"])["draft"]
        for finding in first["findings"]:
            finding["quote"] = finding["quote"].split(" ", 2)[2]
            del finding["start"], finding["end"]
        table = "\n".join(map(" | ".join, _ROWS))
        yield run | fields | {"sources": [*run["sources"], f"{_TITLE}\n{table}"]}


def time_export(home: Path, kind: str, seed: int) -> float:
    """Return the seconds that the desk's download takes, for 20,000 words with 400 edits."""
    data = _as_word(runs.run(seed, 20_000, 0)["rounds"][0]["draft"])
    workspace = Workspace(home)
    settings = jobs.choose_settings(workspace, load_rubric("editorial"), "checks", max_revisions=0)
    batch = jobs.submit_documents(workspace, [(io.BytesIO(data), "long.docx")], [], settings).batch
    while jobs.progress(workspace, batch).running:
        time.sleep(0.05)
    words = read_document(io.BytesIO(data), "long.docx", "draft").text.split(" ")
    for at in random.Random(seed).sample([at for at, each in enumerate(words) if each.isalpha()], 400):
        words[at] = "amended"
    session = {"batch": batch, "mode": "edit", "reviewer": runs.REVIEWER}
    request = DownloadRequest(session=session, run="long", original=0, text=" ".join(words), kind=kind)
    started = time.monotonic()
    if notes := write_file(workspace, request).notes:
        raise RuntimeError(notes[0])
    return time.monotonic() - started
