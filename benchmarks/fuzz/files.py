"""Imports, documents and rubrics. Each target takes a generator, and asserts what a right result is."""

import csv
import gzip
import io
import json
import tempfile
import tomllib
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random

import openpyxl
import tomli_w
from pypdf import PdfWriter

from benchmarks.fuzz import mutate
from benchmarks.speed import runs
from redraft.critics import Pipeline
from redraft.editing.context import EditingContext
from redraft.editing.threads import list_threads
from redraft.errors import RedraftError
from redraft.exchange.documents.read import read_document
from redraft.exchange.exporting.final_copy import FinalCopy
from redraft.exchange.importing.reader import Options
from redraft.exchange.run_format import parse_run
from redraft.exchange.word.package import Package
from redraft.exchange.word.read_lines import Projection
from redraft.records import Source, Task
from redraft.rubrics import load_rubric, parse_rubric, read_rubric, rubric_toml, shipped_rubrics
from services.exporting.exports import export_runs
from services.importing.imports import import_file
from services.jobs.submit import draft_fields
from storage.workspace import Workspace
from tests.exchange.documents import pdf_file, word_file
from tests.exchange.word_samples import awkward
from tests.importing import logs
from tests.importing.test_langfuse import SCORES, as_csv, camel, snake

RUN = runs.run(1, 40, 1, labelled=True) | {
    "constraints": {"max_words": 50, "banned_terms": ["very"], "json_schema": {"type": "object"}},
    "meta": {"desk": ["news"]},
}
_TURNS = [
    ("user", "Write."),
    ("assistant", "A"),
    ("user", "Shorter."),
    ("assistant", [{"type": "text", "text": "B"}]),
]
_CHAT = {"id": "c", "messages": [{"role": role, "content": content} for role, content in _TURNS]}
_TABLES = (
    "id,round,task,draft,critique,verdict,score\na,0,T,Café,c1,fail,0.4\na,1,T,B,,pass,0.9\nb,0,T,C,,pass,1",
    'id,source,draft,critique,revision,human_verdict,reviewer\nx,"[""S""]",A,c1,B,pass,r1\nx,,B,c2,C,,',
    "id,draft_1,critique_1,score_1,draft_2,score_2\nx,A,c1,2/5,B,4/5",
)
_MARKUP = (
    '<w:p><w:pPr><w:pStyle w:val="Heading1"/><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/>'
    "</w:numPr></w:pPr>"
    '<w:ins w:id="1" w:author="a"><w:r><w:t>New</w:t><w:tab/><w:br/></w:r></w:ins></w:p>'
    '<w:tbl><w:tr><w:tc><w:tcPr><w:gridSpan w:val="2"/></w:tcPr>'
    "<w:p><w:r><w:t>12</w:t></w:r></w:p></w:tc></w:tr></w:tbl>"
)
_PAGE = (
    "<style>.old{text-decoration:line-through}</style><nav>Menu</nav><main><h1>Fares</h1>"
    '<p>It is <span class="old">£9</span> £12<sup>1</sup>.'
    "<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math></p>"
    '<table><tr><th colspan="2">Day</th></tr><tr><td rowspan="2">Mon</td><td>7:40</td></tr></table></main>'
)
_MARKDOWN = (
    "# Café\n\nIt is **£4**, [see](https://example.org).\n\n| a | b |\n|---|--:|\n| `c` | ~~d~~ |\n\n"
    "1. One\n   - [x] two &amp; *three*\n\n> Said so.\n\n```sh\nmake\n```\n"
)
_awkward = cache(awkward)


def _import(content: bytes, name: str, scores: bytes | None = None) -> None:
    """A refused file stores nothing. An accepted one survives an export and an import unchanged."""
    with tempfile.TemporaryDirectory() as folder:
        first, second = Path(folder, "first"), Workspace(Path(folder, "second"))
        options = Options(companion=None if scores is None else (io.BytesIO(scores), "scores.jsonl"))
        try:
            import_file(Workspace(first), io.BytesIO(content), name, "b", options)
        except RedraftError:
            assert not Workspace(first).batches(), "a refused file left runs behind"
            raise
        try:
            exported = "".join(export_runs(Workspace(first), "b"))
            import_file(second, io.BytesIO(exported.encode()), "b.jsonl")
        except RedraftError as error:
            raise AssertionError(f"what was stored cannot be read back: {error}") from error
        assert "".join(export_runs(second, "b")) == exported, "the export changed on its way back"


def _lines(chance: Random, rows: list) -> bytes:
    at = chance.randrange(len(rows))
    return b"\n".join(
        mutate.as_json(chance, row) if n == at else json.dumps(row).encode() for n, row in enumerate(rows)
    )


def _langfuse(chance: Random) -> None:
    sound = "\n".join(map(json.dumps, snake())).encode()
    match chance.randrange(4):
        case 0:
            _import(_lines(chance, camel()), "a.jsonl")
        case 1:
            _import(_lines(chance, snake() + SCORES), "a.jsonl")
        case 2:
            _import(sound, "a.jsonl", _lines(chance, SCORES))
        case _:
            _import(mutate.encoded(chance, as_csv(camel())), "a.csv")


def _log(chance: Random) -> None:
    rows = chance.choice([*logs.LOGS.values(), *([each] for each in logs.CHATS.values())])
    _import(_lines(chance, rows), "a.jsonl")


def _table(chance: Random) -> None:
    mark, name = chance.choice(((",", "a.csv"), (";", "a.csv"), ("\t", "a.tsv")))
    _import(mutate.encoded(chance, chance.choice(_TABLES).replace(",", mark)), name)


def _packed(chance: Random) -> None:
    with zipfile.ZipFile(made := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo("a.csv"), _TABLES[0], zipfile.ZIP_DEFLATED)
    options = ((made.getvalue(), "a.zip"), (gzip.compress(json.dumps(RUN).encode(), mtime=0), "a.jsonl.gz"))
    content, name = chance.choice(options)
    _import(mutate.raw(chance, content), name)


@cache
def _workbook() -> bytes:
    book = openpyxl.Workbook()
    for row in csv.reader(_TABLES[0].splitlines()):
        book.active.append([float(cell) if cell[:1].isdigit() else cell for cell in row])
    book.save(made := io.BytesIO())
    return made.getvalue()


@cache
def _word() -> bytes:
    return word_file("The pool opens.", xml=_MARKUP)


@cache
def _pdf() -> str:
    """Uncompressed, so that changes reach the page's own instructions."""
    writer = PdfWriter(clone_from=io.BytesIO(pdf_file(["The pool opens", "on 4 May."], ["Swim."])))
    for page in writer.pages:
        page.replace_contents(page.get_contents())
    writer.write(made := io.BytesIO())
    return made.getvalue().decode("latin-1")


def _document(content: bytes, name: str) -> None:
    text = read_document(io.BytesIO(content), name, "draft").text
    assert text.encode() and text.strip() and "\r" not in text


def _source(content: bytes, name: str) -> None:
    source = read_document(io.BytesIO(content), name, "source").as_source()
    assert source.text.encode() and all(at <= len(source.text) for at, _ in source.places)


def _export(chance: Random, content: bytes, name: str) -> None:
    """Whatever was read can be laid out, edited and written, as files that can be read again."""
    document = read_document(io.BytesIO(content), name, "draft")
    run = parse_run({"id": "a"} | draft_fields(document)).run
    editing = EditingContext(run, load_rubric("code"), (), run.rounds[0])
    text = mutate.text(chance, document.text).encode(errors="replace").decode()[:5_000]
    copy = FinalCopy(editing, text, "r1", upload=document.original, threads=list_threads(run, ()))
    for kind in copy.kinds:
        written = copy.write(kind)
        if written.ending.endswith(".docx"):
            Projection(Package(written.data))


def _rubric(chance: Random) -> None:
    """An accepted rubric can be written, read back and used."""
    rubric = load_rubric(chance.choice(shipped_rubrics()))
    content = mutate.encoded(chance, rubric_toml(rubric))
    if chance.random() < 0.7:
        with suppress(TypeError, AttributeError, RecursionError):  # TOML cannot hold every mutation.
            whole = tomllib.loads(tomli_w.dumps(rubric.model_dump(mode="json", exclude_none=True)))
            content = tomli_w.dumps(mutate.data(chance, whole)).encode(errors="surrogatepass")
    read = read_rubric(content, "a.toml")
    assert parse_rubric(rubric_toml(read), "again") == read
    Pipeline(read).assess(Task(sources=(Source(text="It cost £4."),)), "It cost £5.").model_dump_json()


TARGETS: dict[str, Callable[[Random], None]] = {
    "jsonl": lambda chance: _import(
        _lines(chance, [RUN, {"task": "T", "draft": "A", "score": 1}]), "a.jsonl"
    ),
    "json": lambda chance: _import(mutate.as_json(chance, [RUN]), "a.json"),
    "chat": lambda chance: _import(_lines(chance, [_CHAT]), "a.jsonl"),
    "langfuse": _langfuse,
    "logs": _log,
    "parquet": lambda chance: _import(mutate.raw(chance, logs.parquet()), "a.parquet"),
    "eval": lambda chance: _import(
        mutate.archive(chance, logs.inspect_zip(), "samples/1_epoch_1.json"), "a.eval"
    ),
    "csv": _table,
    "xlsx": lambda chance: _import(mutate.archive(chance, _workbook(), "xl/worksheets/sheet1.xml"), "a.xlsx"),
    "packed": _packed,
    "docx": lambda chance: _document(mutate.archive(chance, _word(), "word/document.xml"), "a.docx"),
    "pdf": lambda chance: _document(mutate.text(chance, _pdf()).encode("latin-1", "replace"), "a.pdf"),
    "text": lambda chance: _document(mutate.encoded(chance, "# Café\r\n\r\nIt opens on 4 May."), "a.md"),
    "html source": lambda chance: _source(mutate.encoded(chance, _PAGE), "a.html"),
    "xlsx source": lambda chance: _source(
        mutate.archive(chance, _workbook(), "xl/worksheets/sheet1.xml"), "a.xlsx"
    ),
    "csv source": lambda chance: _source(mutate.encoded(chance, chance.choice(_TABLES)), "a.csv"),
    "docx source": lambda chance: _source(mutate.archive(chance, _awkward(), "word/document.xml"), "a.docx"),
    "docx export": lambda chance: _export(
        chance, mutate.archive(chance, _awkward(), "word/document.xml"), "a.docx"
    ),
    "markdown export": lambda chance: _export(chance, mutate.encoded(chance, _MARKDOWN), "a.md"),
    "rubric": _rubric,
}
