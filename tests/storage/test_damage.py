import io
import json

import pytest

from redraft.errors import RedraftError
from services import jobs, model_settings
from services.analysis.facts import collect_facts
from services.desk.items import ItemsRequest, get_items
from services.exporting import exports
from services.importing.imports import import_file
from services.maintenance import damage, doctor
from services.maintenance.backup import back_up
from services.maintenance.salvage import repair_workspace
from services.rubrics import versions
from storage.workspace import Workspace
from tests.storage.builders import decide, decision, filled, opened, run, snapshot
from tests.storage.sample import FORMAT_1, exported
from tests.test_cli import cli

FILES = sorted(path.relative_to(FORMAT_1 / "workspace") for path in FORMAT_1.glob("workspace/**/*.json"))
ONE_OF_EACH = {
    path.parent.name if path.stem.isdigit() or path.parent.name == "replies" else path.name: path
    for path in sorted(FILES, key=lambda path: "news" in str(path))
}


def cut(path):
    path.write_bytes(content := path.read_bytes()[: path.stat().st_size * 2 // 3])
    return content


def read_everything(home):
    workspace = Workspace(home)
    for name in workspace.batch_names():
        try:
            get_items(workspace, ItemsRequest(session={"batch": name, "reviewer": "reader"}, count=50))
        except RedraftError as error:
            assert str(error).startswith('No run of "news" can be read')
    assert set(jobs.pending_batches(workspace)) <= {"news"}
    assert versions.list_released(workspace) and collect_facts(workspace, None).runs
    assert list(exports.export_runs(workspace, None))
    list(exports.decision_rows(workspace, None))
    return workspace


@pytest.mark.parametrize("kind", ONE_OF_EACH)
def test_any_one_file_is_named_survived_and_salvaged_with_its_bytes_kept(sample, home, kind):
    path = home / ONE_OF_EACH[kind]
    remains = cut(path)
    assert f"Damaged: {path} " in cli("doctor", status=1)
    workspace = Workspace(home)
    for batch in workspace.batches():
        batch.seen.refresh()
        list(map(batch.run, list(batch.runs)))
    workspace.rubrics.entries()
    assert kind == "replies" or f"{path.name} " in damage.describe_known_damage(workspace)
    assert "plan" in read_everything(home).batch_names()
    assert remains in snapshot(path.parent).values()

    cli("doctor", "--salvage", status=int(kind == "team.json"))
    assert remains in snapshot(path.parent).values()
    assert kind == "team.json" or damage.describe_known_damage(read_everything(home)) is None


@pytest.mark.parametrize("kind", sorted(ONE_OF_EACH.keys() - {"team.json"}))
def test_a_salvage_from_a_backup_brings_everything_back(sample, home, tmp_path, kind):
    before = exported(sample)
    back_up(sample, tmp_path / "b.zip")
    cut(home / ONE_OF_EACH[kind])
    cli("doctor", "--salvage", "--from", tmp_path / "b.zip")
    assert exported(Workspace(home)) == before


@pytest.mark.parametrize("harm", [cut, lambda path: path.unlink()], ids=["cut", "removed"])
@pytest.mark.parametrize("segment", [1, 2, 3])
def test_other_files_of_the_table_open_and_writing_goes_on_in_a_new_one(home, harm, segment):
    decide(batch := filled(home), *(decision(f"d{n}", note="x" * 20_000) for n in range(16)))
    table = batch.tables[-1]
    others = {doc["id"] for at, doc in table.scan() if at.segment != segment}
    remains = harm(table.path(segment))
    assert str(table.path(segment)) in doctor.examine(Workspace(home)).problems[0]
    watcher = opened(home)
    assert watcher.ledger.ids == others and watcher.damaged_files() == [table.path(segment)]

    decide(opened(home), decision("after"))
    watcher.refresh()
    assert watcher.ledger.ids == opened(home).ledger.ids == others | {"after"}
    assert remains is None or table.path(segment).read_bytes() == remains
    assert str(table.path(segment)) in doctor.examine(Workspace(home)).problems[0]

    repair_workspace(Workspace(home))
    watcher.refresh()
    assert not watcher.damaged_files() and watcher.ledger.ids == opened(home).ledger.ids
    assert (watcher.ledger.ids > others | {"after"}) == (harm is cut)


def test_an_import_outlives_the_file_with_its_commit_record(home):
    table = filled(home, *(run(f"run {n:0300}") for n in range(500))).tables[1]
    whole = sum(at.segment == 1 for at, _ in table.scan())
    cut(table.path(2))
    assert len(opened(home).runs) == whole
    repair_workspace(Workspace(home))
    assert whole < len(opened(home).runs) < 500


@pytest.mark.parametrize("salvaged", [False, True])
def test_runs_that_lost_their_text_come_back_with_their_decisions_when_imported_again(home, salvaged):
    rows = "\n".join(json.dumps({"id": f"r{n}", "draft": f"{n} " * 15_000}) for n in range(8)).encode()
    import_file(Workspace(home), io.BytesIO(rows), "news.jsonl")
    decide(batch := opened(home), decision("d1", run="r0"))
    batch.tables[0].path(1).write_bytes(b"\0" * 99)
    if salvaged:
        repair_workspace(Workspace(home))
    workspace = Workspace(home)
    shown = get_items(workspace, ItemsRequest(session={"batch": "news", "reviewer": "r2"}))
    assert (shown.at.run, shown.total, workspace.batch("news").ledger.ids) == ("r5", 3, set())

    import_file(workspace, io.BytesIO(rows), "news.jsonl")
    assert opened(home).run("r0").rounds[0].draft.startswith("0 0")
    assert (len(opened(home).runs), opened(home).ledger.ids) == (8, {"d1"})


def test_damaged_settings_never_send_text_to_the_default_endpoint(sample, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    cut(sample.settings.path)
    with pytest.raises(RedraftError, match=r"settings\.json is damaged"):
        model_settings.resolve_endpoint(sample, "any")
