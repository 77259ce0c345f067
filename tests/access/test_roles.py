"""What each role may do, at the services."""

import io
import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from redraft.errors import RedraftError
from redraft.records.access import Person
from services import experiments, jobs, model_settings
from services.access import acting, sign_in_sessions, team, tokens
from services.access.acting import Forbidden, SignedOut, acting_as, bind_current_person, require
from services.desk import add_source
from services.editing import auto_release
from services.importing import imports, mappings
from services.jobs import send_back
from services.labelling import plan, reservations
from services.maintenance import backup, batch_deletion, run_deletion, salvage
from services.rubrics import control, trials, versions
from services.workspace import current
from tests.access.serving import PEOPLE, fill
from tests.storage.sample import FORMAT_1
from tests.stub_server import Response, StubServer

ADDRESS = "http://127.0.0.1:8501"
FOR_REVIEWERS = [
    *(jobs.submit_file, jobs.submit_task, jobs.submit_documents, jobs.approve_plan),
    *(jobs.resume, jobs.resume_run, jobs.cancel, jobs.dismiss),
    *(auto_release.release_passed_runs, send_back.start_waiting, add_source.read_source),
]
FOR_ADMINS = [
    *(model_settings.save, model_settings.forget_key, model_settings.probe_models),
    *(
        imports.import_file,
        imports.import_rows,
        mappings.save,
        mappings.forget,
        plan.draw_sample,
        plan.set_quota,
    ),
    *(versions.save, versions.create, versions.release, versions.roll_back, trials.propose, trials.replay),
    *(control.start_proposal, control.start_replay, control.cancel),
    *(experiments.start, experiments.resume, experiments.cancel),
    *(
        backup.back_up,
        backup.restore,
        batch_deletion.preview,
        batch_deletion.delete,
        salvage.repair_workspace,
    ),
    *(run_deletion.preview, run_deletion.delete, reservations.release_as_admin),
    *(
        tokens.create,
        tokens.list_tokens,
        tokens.revoke,
        team.invite,
        team.list_members,
        team.change_role,
        team.revoke,
    ),
]


@pytest.fixture
def workspace(monkeypatch):
    filled = fill(current())
    monkeypatch.setattr(acting, "_fallback", lambda: None)
    return filled


def being(name):
    return acting_as(lambda: Person(name=name, role=PEOPLE[name]))


def tasks(**fields):
    return io.BytesIO(
        json.dumps({"sources": ["It is £2."], "rounds": [{"draft": "It is £3."} | fields]}).encode()
    )


@pytest.mark.parametrize(
    "service", FOR_REVIEWERS + FOR_ADMINS, ids=lambda each: f"{each.__module__}.{each.__name__}"
)
def test_a_service_refuses_before_it_looks_at_anything(workspace, service):
    arguments = [None] * service.__code__.co_argcount
    with pytest.raises(SignedOut):
        service(*arguments)
    with being("rex" if service in FOR_ADMINS else "vic"), pytest.raises(Forbidden, match="This needs"):
        service(*arguments)


def test_a_thread_is_refused_unless_it_acts_for_someone(workspace):
    with being("rex"), ThreadPoolExecutor() as pool:
        assert pool.submit(bind_current_person(acting.current_person)).result().name == "rex"
        assert isinstance(pool.submit(bind_current_person(require), "admin").exception(), Forbidden)
        assert isinstance(pool.submit(require, "viewer").exception(), SignedOut)


def test_a_reviewer_runs_a_file_but_not_one_with_other_peoples_labels(workspace):
    with being("rex"):
        chosen = jobs.choose_settings(workspace, versions.resolve(workspace, "grounded")[0], "checks")
        with pytest.raises(Forbidden, match="other people's names"):
            labels = [{"reviewer": "ria", "verdict": "pass"}]
            jobs.submit_file(workspace, tasks(labels=labels), "t.jsonl", chosen)
        assert workspace.batch("t") is None
        jobs.submit_file(workspace, tasks(), "t.jsonl", chosen)
    assert jobs.wait(workspace, "t", 60)
    progress = jobs.progress(workspace, "t")
    assert progress.error is None and None not in progress.stops


def test_an_admin_signs_a_release_only_with_their_own_name(workspace):
    with being("ada"), pytest.raises(Forbidden, match="cannot act as rex"):
        versions.release(workspace, "grounded", "v1", "rex")


def test_only_an_admin_moves_the_endpoint_and_no_key_follows(workspace, monkeypatch):
    with StubServer(["OK"]) as first, StubServer(["OK"] * 2) as second, StubServer(["OK"]) as third:
        first.configure(monkeypatch)
        with being("rex"), pytest.raises(Forbidden):
            model_settings.save(workspace, {"base_url": second.base_url})
        with being("ada"):
            model_settings.probe_models(workspace)
            for stub, key in ((second, ""), (second, "typed"), (third, "")):
                model_settings.save(workspace, {"base_url": stub.base_url}, key)
                model_settings.probe_models(workspace)
    sent = [
        list(dict.fromkeys(each.authorization.removeprefix("Bearer ") for each in stub.requests))
        for stub in (first, second, third)
    ]
    assert sent == [["stub-key"], ["no-key", "typed"], ["no-key"]]


def test_a_redirect_from_the_endpoint_is_not_followed():
    with StubServer(["OK"]) as other:
        moved = Response("{}", 307, {"Location": f"{other.base_url}/chat/completions"})
        with StubServer([moved]) as configured:
            model_settings.save(current(), {"base_url": configured.base_url}, "typed")
            (probe,) = model_settings.probe_models(current())
    assert not probe.worked and "307" in probe.detail
    assert not other.requests


def test_an_admin_cannot_lock_themselves_out(workspace):
    with being("ada"):
        for change in (
            lambda: team.revoke(workspace, "ada"),
            lambda: team.change_role(workspace, "ada", "viewer"),
            lambda: team.invite(workspace, "ada", "viewer", ADDRESS),
        ):
            with pytest.raises(RedraftError, match="another admin"):
                change()
        assert team.list_members(workspace)[0].role == "admin"


@pytest.mark.parametrize("name", ["", "two\nlines", "x" * 201, "ADA", "critic (automatic release)"])
def test_a_bad_name_is_refused(workspace, name):
    with being("ada"):
        with pytest.raises(RedraftError, match="name"):
            team.invite(workspace, name, None, ADDRESS)
        assert [each.name for each in team.list_members(workspace)] == list(PEOPLE)


def test_links_and_idle_sessions_expire(monkeypatch):
    workspace, start = current(), time.time()
    replaced, unused = (team.invite(workspace, "ada", None, ADDRESS) for _ in range(2))
    with pytest.raises(RedraftError):
        sign_in_sessions.sign_in(workspace, replaced)
    idle, busy = (
        sign_in_sessions.sign_in(workspace, team.invite(workspace, "rex", None, ADDRESS)) for _ in range(2)
    )
    monkeypatch.setattr(time, "time", lambda: start + 8 * 86_400)
    with pytest.raises(RedraftError, match="expired"):
        sign_in_sessions.sign_in(workspace, unused)
    sign_in_sessions.extend_session(workspace, busy)
    monkeypatch.setattr(time, "time", lambda: start + 31 * 86_400)
    sign_in_sessions.extend_session(workspace, idle)
    assert (
        sign_in_sessions.find_session_owner(workspace, idle),
        sign_in_sessions.find_session_owner(workspace, busy).name,
    ) == (
        None,
        "rex",
    )


@pytest.mark.parametrize("service", [jobs.cancel, jobs.resume, jobs.dismiss])
def test_an_experiments_arms_are_an_admins_to_cancel_and_resume(monkeypatch, home, service):
    shutil.copytree(FORMAT_1 / "workspace", home)
    arm = experiments.experiment_named(current(), "trial").arms[0].batch
    monkeypatch.setattr(acting, "_fallback", lambda: None)
    with being("rex"), pytest.raises(Forbidden, match="needs an admin"):
        service(current(), arm)
    with being("ada"):
        service(current(), arm)
