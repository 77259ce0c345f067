import errno
import os

import pytest
from tinydb import TinyDB

from redraft.errors import RedraftError
from storage.run_parts import part_of
from storage.table import SEGMENT_BYTES, Table
from storage.workspace import Workspace
from tests.storage.builders import decide, decision, filled, opened, run, snapshot


def test_plain_tinydb_opens_every_file(home):
    decide(filled(home, run(draft="Café 会议 🎉")), decision("d1", note="£20 million"))
    docs = {}
    for path in home.rglob("*.json"):
        with TinyDB(path) as db:
            docs[path.parent.name] = db.all()
    assert docs.keys() >= {"home", "catalogue", "texts", "runs", "decisions"}
    assert docs["texts"][0]["rounds"][0]["draft"] == "Café 会议 🎉"
    assert docs["decisions"][0]["note"] == "£20 million"


def test_a_table_grows_by_small_segments_and_leaves_full_ones_alone(tmp_path):
    table, reader = Table(tmp_path), Table(tmp_path)
    docs = [{"n": n, "text": "x" * 1000} for n in range(600)]
    addresses = table.append(docs[:300])
    assert [doc for _, doc in reader.tail()] == docs[:300]
    first = table.path(1).stat()
    addresses += table.append(docs[300:])

    assert table.segments() == [1, 2, 3, 4, 5]
    assert all(table.path(n).stat().st_size < SEGMENT_BYTES * 1.05 for n in table.segments())
    assert table.path(1).stat().st_mtime_ns == first.st_mtime_ns
    assert [table.get(address) for address in addresses] == docs
    assert [doc for _, doc in reader.tail()] == docs[300:]
    assert not list(reader.tail())


def test_an_import_is_invisible_until_committed_and_can_be_tried_again(home):
    batch = opened(home)
    with pytest.raises(KeyboardInterrupt), batch.importing() as pending:
        pending.add_runs([part_of(run(draft="Abandoned."))])
        pending.add_decisions([decision("d1")])
        raise KeyboardInterrupt
    assert Workspace(home).batch_names() == []
    assert not opened(home).ledger.ids

    with batch.importing() as pending:
        pending.add_runs([part_of(run())])
        pending.add_decisions([decision("d1", verdict="pass")])
    assert opened(home).run("a") == run()
    assert opened(home).history("a", 0) == [decision("d1", verdict="pass")]


def test_a_newer_format_is_refused_untouched(home):
    filled(home)
    with TinyDB(home / "workspace.json") as db:
        db.update({"format": 99})
    before = snapshot(home)
    with pytest.raises(RedraftError, match=r"format 99.*Upgrade Redraft"):
        Workspace(home)
    assert snapshot(home) == before


def test_undo_brings_back_the_answer_before_and_erases_nothing(home):
    def in_force():
        return [each.id for each in opened(home).ledger.verdicts["a", 0]]

    batch = filled(home)
    decide(batch, decision("d1"), decision("d2", verdict="pass", supersedes="d1"))
    assert in_force() == ["d2"]
    decide(batch, decision("u2", action="undo", verdict=None, supersedes="d2"))
    assert in_force() == ["d1"]
    decide(batch, decision("u1", action="undo", verdict=None, supersedes="d1"))
    assert in_force() == []
    assert [each.id for each in opened(home).history("a", 0)] == ["d1", "d2", "u2", "u1"]


def test_a_full_disk_is_reported_and_loses_nothing(home, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    batch = filled(home)
    decide(batch, decision("d1"))
    with monkeypatch.context() as patch, pytest.raises(RedraftError, match="No space left"):
        patch.setattr(os, "fsync", full)
        decide(batch, decision("d2"))
    assert opened(home).ledger.ids == {"d1"}
    decide(batch, decision("d2"))
    assert opened(home).ledger.ids == {"d1", "d2"}


def test_a_batch_name_never_chooses_its_folder(home):
    workspace = Workspace(home)
    folders = {workspace.ensure_batch(name).folder for name in ("../up", "News", "news", "会议")}
    assert len(folders) == 4
    assert {folder.parent for folder in folders} == {home / "batches"}


def test_two_handles_on_a_table_keep_up_with_each_others_segments(tmp_path):
    one, other = Table(tmp_path / "t"), Table(tmp_path / "t")
    seen = []
    for turn, writer in enumerate([one, other, other, one, other]):
        writer.append({"n": 3 * turn + at, "text": "é" * (SEGMENT_BYTES // 9)} for at in range(3))
        seen += [doc["n"] for _, doc in one.tail()]
    assert seen == [doc["n"] for _, doc in other.scan()] == list(range(15))
    assert len(one.segments()) == 8
