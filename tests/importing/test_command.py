import json
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from cli.main import redraft
from services.importing.imports import import_rows
from services.workspace import current

MIXED = "id,round,draft,verdict,score\na,0,A,fail,0.2\nb,0,=B,fail,0.3\nb,1,C,meh,high\nc,0,D,pass,0.9\n"


def cli(*arguments):
    return CliRunner().invoke(redraft, list(map(str, arguments)))


def written(folder, text, name="loop.csv"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


@pytest.mark.parametrize(
    ("name", "pairs", "stored"),
    [
        (
            "selfrefine",
            "id=record_id round=attempt task=target_sentiment source=review draft=transferred_review "
            "critique=feedback",
            "95 runs, 456 rounds",
        ),
        (
            "defacto",
            "id=doc_id source=article draft=candidate critique=feedback.explanation "
            "revision=feedback.summary",
            "231 runs, 403 rounds",
        ),
    ],
)
def test_published_loops_import_with_the_documented_mapping(public_data, name, pairs, stored):
    docs = (Path(__file__).parents[2] / "docs" / "importing.md").read_text(encoding="utf-8")
    assert f"redraft import {name}.jsonl --map {pairs}" in " ".join(docs.replace("\\\n", "").split())
    arguments = "import", public_data / "foreign" / f"{name}.jsonl", "--map", *shlex.split(pairs)
    assert stored in cli(*arguments).stdout
    assert "Imported 0 runs, 0 rounds" in cli(*arguments).stdout


def test_all_of_a_rows_faults_are_named_and_nothing_is_stored(tmp_path, home):
    result = cli("import", written(tmp_path, MIXED))
    assert result.exit_code == 2
    assert 'row 4: verdict: "meh"' in result.stderr
    assert 'score: "high"' in result.stderr
    assert not home.exists()


def test_rejects_hold_whole_runs_and_import_once_mended(tmp_path):
    assert "2 runs, 2 rounds" in cli("import", written(tmp_path, MIXED), "--skip-bad").stdout
    rejects = (tmp_path / "loop.rejects.csv").read_text(encoding="utf-8-sig")
    assert "belongs to the same run as row 4,b,0,'=B" in rejects
    mended = written(tmp_path, rejects.replace("meh,high", "pass,1"), "mended.csv")
    assert "1 run, 2 rounds" in cli("import", mended, "--batch", "loop").stdout
    first = current().batch("loop").run("b").rounds[0]
    assert (first.draft, first.meta) == ("=B", {})


def test_rejected_json_is_kept_as_it_came(tmp_path):
    bad = ['{"draft": "\\ud83d"}', "{oops", '{"draft": "A", "score": NaN}']
    file = written(tmp_path, "\n".join(['{"draft": "A"}', *bad]), "a.jsonl")
    assert cli("import", file, "--skip-bad", "--rejects", tmp_path / "out").exit_code == 0
    cut, broken, nan = (tmp_path / "out").read_text().splitlines()
    assert (json.loads(cut)["draft"], broken) == ("\ud83d", "{oops")
    assert "row 4: score: is NaN" in json.loads(nan)["rejected_because"]


def test_nothing_is_stored_if_the_rejects_cannot_be_written(tmp_path, home):
    result = cli("import", written(tmp_path, MIXED), "--skip-bad", "--rejects", tmp_path / "no" / "out")
    assert (result.exit_code, home.exists()) == (2, False)


def test_importing_again_adds_new_rounds_and_never_changes_a_draft(tmp_path):
    start = "id,round,draft\na,0,A\n"
    cli("import", written(tmp_path, start))
    assert "0 runs, 1 round" in cli("import", written(tmp_path, start + "a,1,B")).stdout
    assert "already has another draft" in cli("import", written(tmp_path, "id,round,draft\na,1,C")).stderr


def test_a_saved_mapping_serves_import_and_run(tmp_path):
    file = written(tmp_path, "Text;Beleg;Note\nIt costs $9.;It costs $8.;2")
    pairs = "--map", "draft=Text", "source=Beleg", "--map", "score=Note"
    assert cli("import", *pairs, file, "--scale", "1-5", "--save-mapping", "ours").exit_code == 0
    assert cli("import", file, "--mapping", "ours", "--batch", "again").exit_code == 0
    assert json.loads(cli("export", "runs", "--batch", "again").stdout)["rounds"][0]["score"] == 0.25
    assert cli("run", file, "--mapping", "ours", "--batch", "checked", "--max-revisions", 0).exit_code == 0
    assert json.loads(cli("export", "runs", "--batch", "checked").stdout)["rounds"][0]["verdict"] == "fail"
    assert "Saved: ours" in cli("import", file, "--mapping", "theirs").stderr


def test_parsed_rows_are_read_like_a_file():
    stored = import_rows(current(), [{"id": 1, "draft": "A", "verdict": "PASS"}], "live")
    assert (stored.batches, current().batch("live").run("1").rounds[0].assessment.verdict) == (
        ["live"],
        "pass",
    )
