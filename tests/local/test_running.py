import json
import threading

import pytest
from click.testing import CliRunner

import redraft
from cli.main import redraft as command
from redraft.models import ModelError
from redraft.models.local import model
from redraft.models.local.entailment import Entailment
from redraft.rubrics import load_rubric
from services import jobs, model_settings
from services.workspace import current
from tests.local import stand_in
from tests.local.stand_in import GOOD, INVENTED, SOURCE


@pytest.fixture
def tasks(tmp_path):
    rows = [{"id": f"t{n}", "sources": [SOURCE], "draft": GOOD.replace("20", "30")} for n in range(3)]
    (tmp_path / "tasks.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return tmp_path / "tasks.jsonl"


def run(tasks):
    return CliRunner().invoke(command, ["run", str(tasks), "--critic", "local"])


def test_the_rules_mend_a_figure_and_leave_an_unsupported_claim_for_a_person(monkeypatch):
    stand_in.install(monkeypatch)
    result = redraft.refine(draft=f"{GOOD.replace('20', '30')} {INVENTED}", sources=SOURCE, critic="local")
    assert (result.draft, result.stop_reason, result.calls) == (f"{GOOD} {INVENTED}", "needs_human", ())
    assert [each.quote for each in result.unresolved] == [INVENTED]


def test_a_doubt_is_left_for_a_person(monkeypatch):
    reader, _ = stand_in.install(monkeypatch)
    claim = "The mayor was pleased by the decision."
    reader.answers[claim] = Entailment(0.05, 0.05)
    result = redraft.refine(draft=f"{GOOD} {claim}", sources=SOURCE, critic="local")
    assert (len(result.rounds), result.verdict, result.stop_reason) == (1, "unknown", "needs_human")
    assert result.rounds[0].assessment.findings[0].quote == claim


def test_a_batch_needs_no_key_and_keeps_its_model(monkeypatch, tasks):
    _, names = stand_in.install(monkeypatch)
    monkeypatch.setenv("REDRAFT_LOCAL_MODEL", "from/environment")
    assert "3  verified_success" in run(tasks).stdout
    assert set(names) == {"from/environment", model.MULTILINGUAL_MODEL}
    assert current().batch("tasks").run("t0").setup.models == {"local": "from/environment"}
    model_settings.save(current(), {"local_model": "from/settings"})
    again = run(tasks)
    assert again.exit_code == 2 and "from/environment, not from/settings" in again.stderr


def test_it_says_how_to_install_it_and_stores_nothing(monkeypatch, tasks, home):
    monkeypatch.setattr(model, "is_installed", lambda: False)
    result = run(tasks)
    assert result.exit_code == 2 and 'pip install "redraft[local]"' in result.stderr
    assert not home.exists()
    with pytest.raises(redraft.RedraftError, match="not installed"):
        redraft.refine(draft=GOOD, sources=SOURCE, critic="local")


def test_a_failed_download_halts_the_batch_which_resumes(monkeypatch, tasks):
    reader, _ = stand_in.install(monkeypatch)
    tries = []

    def offline(pairs):
        tries.append(pairs)
        raise ModelError("The local model a/b could not be downloaded.", kind="local_model")

    reader.read = offline
    assert "could not be downloaded" in run(tasks).stderr and len(tries) == 1
    del reader.read
    assert "3  verified_success" in run(tasks).stdout


def test_a_download_shows_in_the_batchs_progress(monkeypatch, tasks):
    reader, _ = stand_in.install(monkeypatch)
    began, finish, read = threading.Event(), threading.Event(), reader.read

    def slow(pairs):
        reader.activity = "Downloading a/b, once: 1 of 9 MB"
        began.set()
        finish.wait(60)
        return read(pairs)

    reader.read, workspace = slow, current()
    with tasks.open("rb") as file:
        jobs.submit_file(
            workspace, file, tasks.name, jobs.choose_settings(workspace, load_rubric("grounded"), "local")
        )
    began.wait(60)
    shown = jobs.progress(workspace, "tasks").preparing
    finish.set()
    jobs.wait(workspace, "tasks")
    assert (shown, jobs.progress(workspace, "tasks").preparing) == (reader.activity, None)


def test_settings_refuse_a_folder_that_is_not_there(tmp_path):
    with pytest.raises(redraft.RedraftError, match=r"Nothing was saved.*neither a folder nor a name"):
        model_settings.save(current(), {"local_model": str(tmp_path / "gone")})


@pytest.mark.parametrize(
    "arguments",
    [{"local_model": "a/b"}, {"critic": "local", "verifier": "x"}, {"critic": "local", "local_model": 3}],
)
def test_refine_refuses_arguments_that_do_not_go_together(arguments):
    with pytest.raises(redraft.RedraftError, match="local"):
        redraft.refine(draft=GOOD, sources=SOURCE, **arguments)
