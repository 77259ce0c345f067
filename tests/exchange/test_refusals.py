import json

import pytest
from click.testing import CliRunner

from cli.main import redraft
from tests.storage.builders import snapshot

GOOD = json.dumps({"id": "good", "rounds": [{"draft": "Fine."}]})


def one_round(**fields):
    return json.dumps({"rounds": [{"draft": "A draft."} | fields]})


def refusal(tmp_path, content):
    file = tmp_path / "runs.jsonl"
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    result = CliRunner().invoke(redraft, ["import", str(file)])
    assert (result.exit_code, result.stdout) == (2, "")
    assert "runs.jsonl" in result.stderr
    return result.stderr


BAD_ROWS = {
    "Write one JSON object a line": '{"rounds": [',
    "is not a JSON object": "[1]",
    "Give rounds[].draft": '{"task": "Write."}',
    "rounds[0].draft: is missing": '{"rounds": [{"score": 1}]}',
    "rounds[0].score: Input should be less than or equal to 1": one_round(score=7),
    "Leave a missing value out": one_round(score=float("nan")),
    "'pass', 'fail' or 'unknown'": one_round(verdict="maybe"),
    "Count code points": one_round(findings=[{"start": 2, "end": 99}]),
    "give pass or fail": one_round(labels=[{"reviewer": "r1"}]),
    "half of a surrogate pair": one_round(draft="\ud83d"),
    "200,000 characters": one_round(draft="x" * 200_001),
    "may have 100 rounds": json.dumps({"rounds": [{"draft": "A."}] * 101}),
    "2,000,000 characters of sources": json.dumps({"sources": ["x" * 2_000_001], "draft": "A."}),
    "64 levels": '{"draft": "A.", "meta": {"deep": ' + "[" * 70 + "]" * 70 + "}}",
    "Give each its own id": json.dumps({"id": "good", "draft": "Other."}),
}


@pytest.mark.parametrize("advice", BAD_ROWS)
def test_a_bad_row_is_named_with_its_remedy_and_nothing_is_stored(tmp_path, home, advice):
    message = refusal(tmp_path, f"{GOOD}\n\n{BAD_ROWS[advice]}\n")
    assert "row 3: " in message
    assert advice in message
    assert not home.exists()


@pytest.mark.parametrize(("content", "advice"), [(b"", "has no rows"), (b"caf\xe9\n", "UTF-8")])
def test_an_unreadable_file_is_refused(tmp_path, home, content, advice):
    assert advice in refusal(tmp_path, content)
    assert not home.exists()


def test_a_stored_draft_is_never_replaced(tmp_path, home):
    (tmp_path / "runs.jsonl").write_text(GOOD)
    assert CliRunner().invoke(redraft, ["import", str(tmp_path / "runs.jsonl")]).exit_code == 0
    before = snapshot(home)
    assert "Use another batch" in refusal(tmp_path, one_round() + "\n" + GOOD.replace("Fine", "Changed"))
    assert snapshot(home) == before
