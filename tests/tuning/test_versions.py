import pytest
from click.testing import CliRunner

from cli.main import redraft
from redraft.errors import RedraftError
from redraft.records import Run
from redraft.rubrics import load_rubric, parse_rubric, rubric_toml, shipped_rubrics
from redraft.tuning.version_diff import diff_rubrics
from services.batch_settings import imported_rubric, stored_settings
from services.maintenance.doctor import examine
from services.rubrics import versions
from services.workspace import current
from storage.workspace import Workspace
from tests.tuning.batches import lenient_rows, store

SHIPPED = load_rubric("grounded")
EDITED = SHIPPED.changed(description="Ours")


def cli(*arguments):
    return CliRunner().invoke(redraft, [*map(str, arguments)])


def in_use(workspace=None):
    return versions.resolve(workspace or current(), "grounded")[0]


def test_reading_writes_nothing(home):
    assert in_use() == SHIPPED
    assert not home.exists()


def test_a_candidate_is_used_only_once_released_and_a_roll_back_erases_nothing(home):
    version = versions.save(current(), EDITED, "Ann")
    assert versions.save(current(), EDITED, "Bo") == version
    assert in_use() == SHIPPED
    versions.release(current(), "grounded", "v2", "Ann", "Clearer.")
    assert in_use(Workspace(home)) == imported_rubric(current().rubrics, Run(id="imported")) == EDITED
    versions.roll_back(current(), "grounded", None, "Bo")
    found = versions.read_history(Workspace(home), "grounded")
    assert found.current.rubric == SHIPPED
    assert [(each.action, each.by) for each in found.releases] == [("release", "Ann"), ("roll_back", "Bo")]
    assert [*found.versions] == [SHIPPED.version, EDITED.version]
    assert not examine(current()).problems


@pytest.mark.parametrize(
    ("action", "arguments", "message"),
    [
        (versions.release, ("v2", " ", "Why not."), "person's name"),
        (versions.release, ("v2", "Ann", " "), "give a reason"),
        (versions.release, ("v1", "Ann", "Why not."), "already in use"),
        (versions.release, ("v9", "Ann", "Why not."), "no version v9"),
        (versions.roll_back, ("v2", "Ann"), "never in use"),
        (versions.roll_back, (None, "Ann"), "no earlier version"),
    ],
)
def test_a_refused_change_stores_nothing(action, arguments, message):
    versions.save(current(), EDITED, "Ann")
    before = current().rubrics.entries()
    with pytest.raises(RedraftError, match=message):
        action(current(), "grounded", *arguments)
    assert current().rubrics.entries() == before


def test_an_upgrade_does_not_move_a_released_rubric(monkeypatch):
    versions.release(current(), "grounded", versions.save(current(), EDITED, "Ann").id, "Ann", "Ours.")
    monkeypatch.setattr(versions, "_shipped", lambda name: SHIPPED.changed(description="Upgraded"))
    assert in_use() == EDITED
    versions.roll_back(current(), "grounded", None, "Ann")
    assert in_use() == SHIPPED


def test_a_new_rubric_needs_a_release_and_a_name_of_its_own():
    versions.create(current(), "house", SHIPPED, "Ann")
    with pytest.raises(RedraftError, match="has been released"):
        versions.resolve(current(), "house")
    with pytest.raises(RedraftError, match="already a rubric"):
        versions.create(current(), "house", SHIPPED, "Ann")
    versions.release(current(), "house", "v1", "Ann")
    assert versions.list_released(current())[-1].name == "house"


def test_an_outside_check_can_be_named_only_once_the_operator_has_defined_it():
    with pytest.raises(RedraftError, match="lint"):
        versions.save(current(), SHIPPED.with_outside_check("lint"), "Ann")
    assert not current().rubrics.entries()


@pytest.mark.parametrize("name", shipped_rubrics())
def test_toml_reads_back_as_the_same_version(name):
    example = {"draft": 'A """quote"""\r\n\\ é', "verdict": "fail", "why": "x"}
    rubric = load_rubric(name).changed(examples=[example], thresholds={"pass_at": 1, "fail_under": 0})
    assert parse_rubric(rubric_toml(rubric), "file").version == rubric.version


def test_differences_name_the_field():
    assert diff_rubrics(SHIPPED, SHIPPED.with_limits(patience=5)) == [("limits.patience", "2", "5")]


def test_the_command_improves_releases_runs_and_rolls_back(tmp_path):
    store(lenient_rows())
    assert cli("rubric", "improve", "grounded", "--batch", "labelled").stdout.startswith("Recommended")
    assert "thresholds.pass_at" in cli("rubric", "diff", "grounded", "v1", "v2").stdout
    assert cli("rubric", "release", "grounded", "v2").exit_code == 2
    assert "released by Ann" in cli("rubric", "release", "grounded", "v2", "--by", "Ann").stdout

    tasks = tmp_path / "tasks.jsonl"
    tasks.write_text('{"sources": ["It cost £5."], "draft": "It cost £5."}', encoding="utf-8")
    assert "Rubric: grounded v2" in cli("run", tasks).stderr
    assert stored_settings(current().batch("tasks")).rubric.thresholds is not None
    assert "restored by Bo" in cli("rubric", "roll-back", "grounded", "--by", "Bo").stdout
    assert cli("run", tasks).exit_code == 2
    assert cli("run", tasks, "--rubric", "grounded@v2").exit_code == 0
    assert "Recommended" in cli("rubric", "history", "grounded").stdout

    file = tmp_path / "mine.toml"
    file.write_text(cli("rubric", "show", "grounded", "v2").stdout, encoding="utf-8")
    assert "grounded v2" in cli("rubric", "add", file).stdout


def test_the_command_does_not_replay_new_words_with_a_critic_that_cannot_read_them(tmp_path):
    store(lenient_rows())
    example = '\n[[examples]]\ndraft = "It is fine."\nverdict = "fail"\nwhy = "It says nothing."\n'
    (file := tmp_path / "mine.toml").write_text(cli("rubric", "show", "grounded").stdout + example, "utf-8")
    assert cli("rubric", "add", file).exit_code == 0
    replay = ("rubric", "replay", "grounded", "v2", "--batch", "labelled")
    refused = cli(*replay)
    assert (refused.exit_code, "--critic model" in refused.stderr) == (2, True)
    assert cli(*replay, "--critic", "checks").exit_code == 0
