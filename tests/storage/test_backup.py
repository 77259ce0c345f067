import hashlib
import json
import os
import stat
import threading
import zipfile
from itertools import count

import pytest

from redraft.exchange.run_format import RunEntry
from services.importing.imports import store
from services.maintenance.backup import back_up, restore
from storage import archive
from storage.workspace import Workspace
from tests.storage.builders import decide, decision, filled, opened, run, snapshot
from tests.storage.sample import exported
from tests.test_cli import cli


def test_a_restored_workspace_exports_the_same_and_holds_no_key(sample, home, tmp_path, monkeypatch):
    (home / "session.key").write_text("secret")
    assert "read back" in cli("backup", tmp_path)
    (file,) = tmp_path.glob("redraft-*.zip")
    assert "already there" in cli("backup", file, status=2)
    assert "inside the workspace" in cli("backup", home, status=2)
    before = snapshot(home)
    assert "not empty" in cli("restore", file, status=2)
    assert snapshot(home) == before

    monkeypatch.setenv("REDRAFT_HOME", str(tmp_path / "new"))
    cli("restore", file)
    assert exported(Workspace(tmp_path / "new")) == exported(sample)
    assert {each.name for each in tmp_path.iterdir()} == {"home", "new", file.name}
    assert not (tmp_path / "new" / "session.key").exists()


def test_a_backup_amid_writers_has_each_import_whole_and_all_that_was_acknowledged(home, tmp_path):
    filled(home)
    stop, acknowledged = threading.Event(), []

    def write():
        batch = opened(home)
        for n in count():
            entries = [RunEntry(run(i, "x" * 9000), [decision(i, run=i)]) for i in (f"{n}a", f"{n}b")]
            store(batch, entries, lambda stored, _: stored)
            decide(batch, decision(f"d{n}"))
            acknowledged.append(f"d{n}")
            if stop.wait(0.01):
                return

    (writer := threading.Thread(target=write)).start()
    try:
        for n in range(5):
            before = set(acknowledged)
            back_up(Workspace(home), tmp_path / f"{n}.zip")
            health = restore(tmp_path / f"{n}.zip", tmp_path / f"restored-{n}")
            batch = opened(tmp_path / f"restored-{n}")
            assert (health.problems, health.notes) == ([], [])
            assert before | set(batch.runs) - {"a"} <= batch.ledger.ids and len(batch.runs) % 2 == 1
    finally:
        stop.set()
        writer.join()


def written(path, members, listed=None):
    sums = {
        getattr(name, "filename", name): hashlib.sha256(text.encode()).hexdigest()
        for name, text in members.items()
    }
    with zipfile.ZipFile(path, "w") as file:
        for name, text in members.items():
            file.writestr(name, text)
        file.writestr(archive.MANIFEST, json.dumps({"backup": 1, "sha256": listed or sums}))


LINK = zipfile.ZipInfo("settings.json")
LINK.external_attr = stat.S_IFLNK << 16
BAD = {
    "parent": (lambda path: written(path, {"../out.json": "{}"}), "not a file of a workspace"),
    "absolute": (lambda path: written(path, {str(path.with_name("out.json")): "{}"}), "not a file of"),
    "backslash": (lambda path: written(path, {"..\\out.json": "{}"}), "not a file of a workspace"),
    "link": (lambda path: written(path, {LINK: "elsewhere"}), "not a file of a workspace"),
    "changed": (lambda path: written(path, {"a.json": "{}"}, {"a.json": "0"}), "has changed"),
    "missing": (lambda path: written(path, {}, {"a.json": "0"}), "not those that it lists"),
    "newer": (lambda path: written(path, {"workspace.json": '{"_default":{"1":{"format":3}}}'}), "newer"),
    "no zip": (lambda path: path.write_text("PK"), "cut short"),
    "other zip": (lambda path: zipfile.ZipFile(path, "w").close(), "no list"),
}


@pytest.mark.parametrize("fault", BAD)
def test_a_bad_archive_is_refused_and_leaves_nothing(tmp_path, fault):
    make, message = BAD[fault]
    make(tmp_path / "b.zip")
    assert message in cli("restore", tmp_path / "b.zip", status=2)
    assert [each.name for each in tmp_path.iterdir()] == ["b.zip"]


def test_a_backup_that_fails_leaves_nothing_and_one_of_damage_says_so(home, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    assert "no workspace" in cli("backup", tmp_path, status=2)
    path = filled(home).tables[0].path(1)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert "No space left" in cli("backup", tmp_path, status=2)
    assert list(tmp_path.iterdir()) == [home]
    path.write_text("{")
    assert f"Damaged: {path}" in cli("backup", tmp_path, status=1)
