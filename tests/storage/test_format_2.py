"""Checksums, verified addresses and shared sources: each kind of damage is found, and a backup mends it."""

import json
import os
import random
import shutil
import sys
from types import SimpleNamespace

import pytest

from redraft.errors import RedraftError
from services.exporting.exports import export_runs
from services.importing.imports import import_rows
from services.integrations import http_api
from services.maintenance import damage
from services.maintenance.backup import back_up
from services.maintenance.doctor import examine
from services.maintenance.salvage import repair_workspace
from storage import files, run_parts
from storage.workspace import Workspace
from tests.storage.builders import decide, decision, opened, run, snapshot
from tests.storage.sample import exported
from tests.test_cli import cli

SOURCE = "The wall is long. " * 3_000


def rows(count=3):
    return [
        {"id": f"r{n}", "sources": [SOURCE], "draft": f"Draft {n}.", "verdict": "fail"} for n in range(count)
    ]


def approve(home, *runs):
    copy = {"question": "copy", "action": "approve", "verdict": None}
    decide(opened(home), *(decision(f"d{each}", run=each, text=f"Text of {each}.", **copy) for each in runs))


def approved(home):
    return [http_api.report_decisions(Workspace(home), "news", f"r{n}")["copy"]["text"] for n in range(3)]


@pytest.fixture
def folder(home):
    import_rows(Workspace(home), rows(), "news")
    return opened(home).folder


@pytest.mark.parametrize("table", ["copies", "decisions"])
@pytest.mark.parametrize("count_too", [False, True])
def test_an_older_copy_of_a_file_never_gives_one_run_anothers_text(home, folder, tmp_path, table, count_too):
    approve(home, "r0")
    stale = [folder / table / "000001.json", *[folder / f"{table}.count"] * count_too]
    older = {path: path.read_bytes() for path in stale}
    approve(home, "r1")
    back_up(Workspace(home), tmp_path / "b.zip")
    for path, content in older.items():
        path.write_bytes(content)
    approve(home, "r2")

    assert approved(home) == ["Text of r0.", None, "Text of r2."]
    # With the count gone back too, nothing is left that points to a lost decision.
    cli("doctor", status=int(table == "copies" or not count_too))
    cli("doctor", "--salvage", "--from", tmp_path / "b.zip")
    assert approved(home) == ["Text of r0.", "Text of r1.", "Text of r2."]
    assert [each["id"] for _, each in opened(home).tables.decisions.scan()] == ["dr0", "dr1", "dr2"]
    assert damage.describe_known_damage(Workspace(home)) is None


def test_a_running_process_notices_an_older_copy_although_its_count_came_with_it(home, folder):
    batch = opened(home)
    decide(batch, decision("d0", run="r0"))
    older = {
        path: path.read_bytes() for path in (folder / "decisions/000001.json", folder / "decisions.count")
    }
    decide(batch, decision("d1", run="r1"))
    for path, content in older.items():
        path.write_bytes(content)
    decide(batch, decision("d2", run="r2"))
    assert batch.ledger.ids == {"d0", "d1", "d2"}
    assert "lacks 1 record" in cli("doctor", status=1)


def remove_table(folder):
    shutil.rmtree(folder / "decisions")
    (folder / "decisions.count").unlink()


@pytest.mark.parametrize("lose", [shutil.rmtree, remove_table, lambda at: shutil.rmtree(at.parents[1])])
def test_a_lost_table_batch_or_workspace_is_found_and_comes_back_from_a_backup(home, folder, tmp_path, lose):
    approve(home, "r0", "r1")
    before = list(export_runs(Workspace(home), None))
    back_up(Workspace(home), tmp_path / "b.zip")
    lose(folder)
    cli("doctor", status=1)
    there = folder.exists()
    cli("backup", tmp_path / "later.zip", status=1 if home.exists() else 2)
    assert folder.exists() == there
    assert "is sound" in cli("doctor", "--salvage", "--from", tmp_path / "b.zip")
    assert list(export_runs(Workspace(home), None)) == before


def test_new_work_does_not_hide_a_lost_table_and_is_kept_by_the_salvage(home, folder, tmp_path):
    decide(opened(home), decision("old", run="r0"))
    back_up(Workspace(home), tmp_path / "b.zip")
    remove_table(folder)
    decide(opened(home), decision("new", run="r0", verdict="pass"))
    cli("doctor", status=1)
    cli("doctor", "--salvage", "--from", tmp_path / "b.zip")
    assert [each.id for each in opened(home).history("r0", 0)] == ["old", "new"]


def test_a_lost_batch_takes_no_writes_and_can_be_given_up(home, folder):
    shutil.rmtree(folder)
    with pytest.raises(RedraftError, match="is missing"):
        import_rows(Workspace(home), rows(), "news")
    cli("doctor", "--salvage", status=1)
    cli("delete", "news", "--yes")
    assert "is sound" in cli("doctor")


def test_any_changed_byte_is_found_and_mended(sample, home, tmp_path):
    sample.create()
    back_up(sample, tmp_path / "b.zip")
    before, chance = exported(sample), random.Random(1)
    paths = [path for path in sorted(home.rglob("*.json")) if "replies" not in path.parts]
    for path in (
        path for path in paths if path.parent == home or "news" in str(path) or "batches" not in path.parts
    ):
        whole = path.read_bytes()
        for at in chance.sample(range(len(whole)), 4):
            path.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
            try:
                problems = examine(sample).problems
            except RedraftError as error:  # The format's own number, raised by one.
                problems = [str(error)]
            assert problems, (path, whole[max(at - 20, 0) : at + 1])
        if path.parent.name in ("texts", "runs", "decisions", "copies"):
            repair_workspace(sample, tmp_path / "b.zip")
            assert (examine(sample).problems, exported(Workspace(home))) == ([], before)
        else:
            path.write_bytes(whole)


@pytest.mark.parametrize("upgraded", [False, True])
@pytest.mark.parametrize("table", ["decisions", "runs"])
def test_a_misspelt_verdict_is_left_out_with_a_warning_in_either_format(sample, home, table, upgraded):
    if upgraded:
        sample.create()
    (path,) = home.glob(f"batches/news*/{table}/000001.json")
    path.write_bytes(path.read_bytes().replace(b'"fail"', b'"fbil"', 1))
    assert str(path) in cli("doctor", status=1)
    workspace = Workspace(home)
    assert "fbil" not in "".join(export_runs(workspace, None))
    assert table in damage.describe_known_damage(workspace)
    workspace.create()
    assert str(path) in cli("doctor", status=1)


def test_a_shared_source_is_stored_once_and_held_in_memory_once(home, folder):
    import_rows(Workspace(home), rows(40), "news")
    assert sum(map(len, snapshot(home).values())) < 2 * len(SOURCE)
    batch = opened(home)
    first, *others = (batch.run(each).task.sources[0] for each in batch.runs)
    assert first.text == SOURCE and all(each is first for each in others)


def test_runs_that_lost_their_source_come_back_when_imported_again(home, folder):
    (folder / "sources/000001.json").write_text("{")
    assert "3 runs" in cli("doctor", status=1)
    import_rows(Workspace(home), rows(), "news")
    assert opened(home).run("r2").task.sources[0].text == SOURCE


@pytest.mark.parametrize("later", [None, "import", "salvage"])
def test_an_interrupted_import_leaves_no_text_behind(home, folder, monkeypatch, later):
    batch = opened(home)
    abandoned = run("x", "Abandoned.").model_copy(update={"task": batch.run("r0").task})
    own_source = import_source("Abandoned source. " * 100)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        if later:  # As after a kill, when nothing can tidy up.
            patch.setattr(batch, "_reclaim", lambda: 0)
        with batch.importing() as pending:
            pending.add_runs([run_parts.part_of(abandoned), run_parts.part_of(own_source)])
            copy = {"question": "copy", "action": "approve", "verdict": None}
            pending.add_decisions([decision("d", run="x", text="Abandoned copy.", **copy)])
            raise KeyboardInterrupt
    if later:
        assert "cut off" in cli("doctor")
        import_rows(Workspace(home), rows(4), "news") if later == "import" else cli("doctor", "--salvage")
    assert not any(b"Abandoned" in each for each in snapshot(home).values())
    health = examine(Workspace(home))
    assert (health.problems, health.notes) == ([], [])
    assert opened(home).run("r0").task.sources[0].text == SOURCE


def import_source(text):
    return run("y").model_validate(run("y").plain() | {"task": {"sources": [{"text": text}]}})


def test_format_1_opens_whole_after_a_kill_at_any_point_of_its_upgrade(sample, home, tmp_path, monkeypatch):
    (texts,) = home.glob("batches/news*/texts/000001.json")
    stored = json.loads(texts.read_text())
    for each in (each for each in stored["_default"].values() if "task" in each):
        each["task"]["sources"] = [{"text": SOURCE}]
    texts.write_text(json.dumps(stored))
    before, replace, left = exported(Workspace(home)), os.replace, []

    def copy_then_replace(source, target):
        # Every change to the workspace is one rename, so these are all the states that a kill can leave.
        # No file is written in place, so a link is as good as a copy.
        left.append(shutil.copytree(home, tmp_path / str(len(left)), copy_function=os.link))
        replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", copy_then_replace)
        Workspace(home).create()
    assert len(left) > 50
    for copy in left:
        assert exported(Workspace(copy)) == before
        Workspace(copy).create()
        assert examine(Workspace(copy)).problems == []
    assert exported(Workspace(home)) == before
    assert sum(each.count(SOURCE.encode()) for each in snapshot(home).values()) == 1
    assert Workspace(home).format.file.read() == {"format": 2}


def test_a_format_1_backup_is_restored_and_mends_an_upgraded_workspace(sample, home, tmp_path, monkeypatch):
    before = exported(sample)
    back_up(sample, tmp_path / "b.zip")
    assert not sample.format.is_current()
    sample.create()
    remove_table(sample.batch("news").folder)
    cli("doctor", "--salvage", "--from", tmp_path / "b.zip")
    assert exported(Workspace(home)) == before
    monkeypatch.setenv("REDRAFT_HOME", str(tmp_path / "restored"))
    cli("restore", tmp_path / "b.zip")
    assert exported(Workspace(tmp_path / "restored")) == before


def test_macos_is_asked_to_empty_the_drives_cache(tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setitem(
        sys.modules, "fcntl", SimpleNamespace(F_FULLFSYNC=51, fcntl=lambda _, op: asked.append(op))
    )
    files.write_atomically(tmp_path / "a.json", b"{}")
    assert asked == [51, 51]


def test_a_backup_brings_back_what_an_earlier_salvage_gave_up(home, folder, tmp_path):
    approve(home, "r0", "r1", "r2")
    back_up(Workspace(home), tmp_path / "b.zip")
    for table in ("texts", "copies"):
        (folder / table / "000001.json").write_text("{")
    assert "could not be recovered" in cli("doctor", "--salvage")
    for _ in range(2):
        cli("doctor", "--salvage", "--from", tmp_path / "b.zip")
        assert approved(home) == ["Text of r0.", "Text of r1.", "Text of r2."]


@pytest.mark.parametrize("later_work", [False, True])
def test_half_an_import_in_a_backup_is_not_taken_for_a_whole_one(
    home, folder, tmp_path, monkeypatch, later_work
):
    batch = opened(home)
    monkeypatch.setattr(batch, "_reclaim", lambda: 0)
    with pytest.raises(KeyboardInterrupt), batch.importing() as pending:
        pending.add_runs([run_parts.part_of(run("half"))])
        raise KeyboardInterrupt
    back_up(Workspace(home), tmp_path / "b.zip")
    if later_work:
        import_rows(Workspace(home), rows(4), "news")
    (folder / "runs/000001.json").unlink()
    repair_workspace(Workspace(home), tmp_path / "b.zip")
    assert list(opened(home).runs) == ["r0", "r1", "r2"]


def test_a_garbled_count_is_found_and_hides_no_lost_table(home, folder):
    approve(home, "r0")
    (folder / "decisions.count").write_bytes(b"\0\0\0")
    assert "decisions.count cannot be read" in cli("doctor", status=1)
    assert "is sound" in cli("doctor", "--salvage")
    assert approved(home)[0] == "Text of r0."
    (folder / "decisions.count").write_bytes(b"\0\0\0")
    shutil.rmtree(folder / "decisions")
    assert "000001.json is missing" in cli("doctor", status=1)
