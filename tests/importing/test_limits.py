import json

import pytest

from redraft.errors import RedraftError
from redraft.exchange.rows import MAX_DEPTH
from services.exporting.exports import export_runs
from services.importing import imports
from services.workspace import current
from tests.browser.desk import simple_runs, write_runs
from tests.test_cli import cli


def nested(depth):
    return {"k": nested(depth - 1)} if depth else 1


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ({"task": "x" * 1_000_001}, "task: may have 1,000,000 characters"),
        ({"critique": "x" * 200_001}, "critique: may have 200,000 characters"),
        ({"findings": [{"problem": "x" * 200_001}]}, r"findings\[0\].problem: may have 200,000"),
        ({"extra": nested(MAX_DEPTH)}, "nested more than 64"),
    ],
    ids=["task", "critique", "finding", "depth"],
)
def test_what_passes_a_limit_is_refused_by_name(home, row, said):
    with pytest.raises(RedraftError, match=said):
        imports.import_rows(current(), [{"draft": "A draft."} | row], "b")
    assert not home.exists()


def test_the_deepest_field_that_imports_also_comes_back_from_its_export():
    deep = {"extra": nested(MAX_DEPTH - 1)}
    row = {
        "id": "a",
        "rounds": [{"draft": "A draft.", "findings": [{"problem": "P.", **deep}], **deep}],
        **deep,
    }
    imports.import_rows(current(), [row], "b")
    assert (
        imports.import_rows(current(), map(json.loads, export_runs(current(), "b")), "again", "again").runs
        == 1
    )


def test_ctrl_c_during_an_import_exits_130(tmp_path, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(imports, "_news", interrupted)
    cli("import", write_runs(tmp_path / "b.jsonl", simple_runs(1)), status=130)
