import json
import sys

import pytest
from filelock import FileLock

from redraft.critics.operator_commands import Command, run_command
from redraft.errors import RedraftError
from redraft.loop import build_roles
from redraft.records import Task
from redraft.rubrics import load_rubric
from services import jobs
from services.workspace import current
from tests.loop.driving import finish, served_roles
from tests.stub_server import StubServer, finding, report

CODE = load_rubric("code").with_outside_check("tests")
ASKED = [criterion.name for criterion in CODE.critic_criteria]
WRONG, RIGHT = "def add(a, b):\n    return a - b", "def add(a, b):\n    return a + b"
TESTS = "from draft import add; assert add(2, 3) == 5, 'add(2, 3) is not 5'"


def python(code, **fields):
    return Command(command=(sys.executable, "-c", code), **fields)


@pytest.fixture
def define(tmp_path, monkeypatch):
    def write(*command, timeout=60, path=tmp_path / "checks.toml"):
        path.write_text(
            f'[checks.tests]\ncommand = {json.dumps(command)}\nfile = "draft.py"\ntimeout = {timeout}'
        )
        monkeypatch.setenv("REDRAFT_CHECKS", str(path))

    write(sys.executable, "-c", TESTS)
    return write


def run(script, rubric=CODE, draft=WRONG):
    with StubServer(script) as stub:
        return *finish(served_roles(stub, rubric), rubric, Task(prompt="Add."), draft=draft), stub.requests


def test_a_failure_overrides_the_critic_and_a_pass_is_verified(define):
    (first, second), stop, requests = run([report(criteria=ASKED), RIGHT, report(criteria=ASKED)])
    assert (first.assessment.verdict, first.assessment.outside[0].exit_code) == ("fail", 1)
    assert "add(2, 3) is not 5" in requests[1].section("findings")
    assert "add(2, 3) is not 5" not in requests[0].messages[1].content
    assert (stop.reason, second.assessment.confirmed_by) == ("verified_success", "the tests check")
    assert [call.role for call in first.calls] == ["outside check", "critic"]


@pytest.mark.parametrize(("old", "new", "scores"), [(RIGHT, WRONG, (0, 1)), (WRONG, RIGHT, (1, 0))])
def test_the_gate_sides_with_the_check_whatever_the_scores(define, old, new, scores):
    before, after = (report(finding("add", "readability"), criteria=ASKED, score=each) for each in scores)
    rounds, *_ = run([before, new, after], CODE.with_limits(max_revisions=1), old)
    assert rounds[1].kept == (new == RIGHT)


def test_it_needs_no_model(define):
    roles = build_roles(CODE, "checks", {})
    stops = [finish(roles, CODE, Task(), draft=draft).stop.reason for draft in (RIGHT, WRONG)]
    assert (stops, list(roles.setup.outside_checks)) == (["verified_success", "needs_human"], ["tests"])


def test_its_time_counts_against_the_budget(define):
    _, stop, requests = run([], CODE.with_limits(max_seconds=0.001))
    assert (stop.reason, requests) == ("latency_budget", [])


def test_running_out_of_time_fails_the_draft(define):
    define(sys.executable, "-c", "import draft", timeout=0.2)
    (round_,), _ = finish(build_roles(CODE, "checks", {}), CODE, Task(), draft="import time; time.sleep(60)")
    assert (round_.assessment.verdict, round_.assessment.outside[0].exit_code) == ("fail", None)


def test_a_command_that_cannot_start_is_no_verdict(define, tmp_path):
    define(str(tmp_path / "absent"))
    (round_,), stop, _ = run([])
    assert (round_.assessment.verdict, round_.assessment.score) == ("unknown", None)
    assert (stop.reason, "could not start" in stop.detail) == ("model_error", True)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no process groups")
@pytest.mark.parametrize("then", ["time.sleep(60)", ""])
def test_what_it_started_is_killed_with_it(tmp_path, then):
    lock = tmp_path / "lock"
    child = (
        f"import fcntl, time; f = open({str(lock)!r}, 'w'); fcntl.flock(f, 2); print('held'); time.sleep(60)"
    )
    start = f"subprocess.Popen([sys.executable, '-uc', {child!r}], stdout=subprocess.PIPE)"
    parent = f"import subprocess, sys, time; c = {start}; print(c.stdout.readline(), flush=True); {then}"
    finished = run_command(python(parent, timeout=3), "")
    assert ("held" in finished.output, finished.exit_code) == (True, None if then else 0)
    with FileLock(lock, timeout=10) as free:
        assert free.is_locked


def test_the_draft_stays_text_and_keys_stay_behind(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    draft = "$(echo a); `echo b` 'é' %s {draft}"
    echo = "import os, sys; sys.stdout.buffer.write(sys.stdin.buffer.read() + open('draft.txt', 'rb').read())"
    assert run_command(python(f"{echo}; assert 'OPENAI_API_KEY' not in os.environ"), draft) == (0, draft * 2)


def test_only_the_end_of_long_output_is_kept():
    output = run_command(python("print('x' * 3_000_000 + 'end')"), "").output
    assert (output[0], output[-3:], len(output) < 7_000) == ("…", "end", True)


def test_an_undefined_check_is_refused_before_anything_runs(define):
    with pytest.raises(RedraftError, match=r"Add \[checks.lint\] to .*checks.toml, or name one of tests"):
        jobs.choose_settings(current(), CODE.with_outside_check("lint"))


def test_a_faulty_file_is_named_with_its_field(define):
    define()
    with pytest.raises(RedraftError, match=r"checks\.toml: checks\.tests\.command"):
        jobs.choose_settings(current(), CODE)


def test_a_file_inside_the_workspace_is_refused(define, home):
    home.mkdir()
    define(sys.executable, path=home / "checks.toml")
    with pytest.raises(RedraftError, match="may not be inside the workspace"):
        jobs.choose_settings(current(), CODE)
