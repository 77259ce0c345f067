import pytest

from redraft.errors import RedraftError
from services.exporting.exports import export_runs
from services.importing import imports
from services.workspace import Workspace
from storage import spool


def row(at, draft="“Draft” 🙂\n"):
    labels = [{"reviewer": "r1", "verdict": "fail"}]
    return {
        "id": f"r{at}",
        "rounds": [{"draft": draft, "score": 0.1, "labels": labels}],
        "meta": {"n": 10**30},
    }


def test_a_file_too_large_for_memory_imports_the_same(tmp_path, monkeypatch):
    rows = [*map(row, range(7)), row(0), row(5)]
    small, large = Workspace(tmp_path / "small"), Workspace(tmp_path / "large")
    expected = imports.import_rows(small, rows, "b")
    for module, name in [(spool, "IN_MEMORY"), (imports, "_AT_ONCE")]:
        monkeypatch.setattr(module, name, 2)
    with pytest.raises(RedraftError, match="other content"):
        imports.import_rows(large, [*rows, row(6, "Another.")], "b")
    assert imports.import_rows(large, rows, "b") == expected
    assert list(export_runs(large, None)) == list(export_runs(small, None))
