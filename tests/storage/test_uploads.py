"""A Word upload is kept with its run: in a backup too, and no longer than the run."""

import io
import zipfile

from click.testing import CliRunner

from cli.main import redraft
from tests.exchange import word_samples
from tests.exchange.word_oracle import parts
from tests.test_cli import cli


def export_final():
    result = CliRunner().invoke(redraft, ["export", "final", "--include-undecided"])
    archive = zipfile.ZipFile(io.BytesIO(result.stdout_bytes))
    return parts(archive.read("b/not-approved/b.not-approved.docx")), result.stderr


def test_an_upload_outlasts_a_backup_and_goes_with_its_run(tmp_path, home, monkeypatch):
    (path := tmp_path / "b.docx").write_bytes(word_samples.briefing())
    cli("run", path)
    cli("backup", tmp_path / "backup.zip")
    monkeypatch.setenv("REDRAFT_HOME", str(restored := tmp_path / "restored"))
    cli("restore", tmp_path / "backup.zip")
    assert "word/footnotes.xml" in export_final()[0]

    (kept,) = restored.rglob("*.docx")
    kept.unlink()
    written, said = export_final()
    assert "word/footnotes.xml" not in written and "this is a new file" in said
    cli("run", path)
    assert "word/footnotes.xml" in export_final()[0]

    cli("delete", "b", "--run", "b", "--yes")
    assert not list(restored.rglob("*.docx"))
