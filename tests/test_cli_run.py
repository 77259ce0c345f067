import json
import os
import signal
import subprocess
import sys
import threading
from collections import Counter

import pytest
from click.testing import CliRunner

from cli.main import redraft
from services.workspace import current
from tests.browser.harness import ROOT
from tests.stub_server import StubServer, play_roles


def run(*arguments, env=None):
    return CliRunner().invoke(redraft, ["run", *map(str, arguments)], env=env)


def write_tasks(path, count):
    rows = [{"task": f"Write brief {n}.", "sources": ["The pool reopens."]} for n in range(count)]
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def test_drafts_are_checked_with_no_key(inputs):
    result = run(inputs / "drafts.csv", "--max-revisions", 0)
    assert result.exit_code == 0
    assert "3 of 3 runs finished" in result.stdout
    verdicts = {
        id_: [each.verdict for each in facts.rounds] for id_, facts in current().batch("drafts").runs.items()
    }
    assert verdicts == {"b1": ["fail"], "b2": ["pass"], "b3": ["fail"]}


def test_the_public_sales_set_finishes_with_no_key(public_data):
    result = run(public_data / "grounding" / "summedits_sales.jsonl")
    assert "623 of 623 runs finished" in result.stdout


@pytest.mark.parametrize(
    ("row", "flags", "said"),
    [
        ('{"task": "Write."}', [], "row 2: there is no draft, and no model"),
        ('{"sources": ["A."]}', [], "row 2: there is neither a task nor a draft"),
        ("{", [], "row 2: is not valid JSON"),
        ("", ["--critic", "model"], "OPENAI_API_KEY"),
        ("", ["--rubric", "nothing"], "one of: grounded"),
    ],
)
def test_bad_input_exits_2_and_stores_nothing(tmp_path, home, row, flags, said):
    (tmp_path / "t.jsonl").write_text('{"draft": "Fine."}\n' + row)
    result = run(tmp_path / "t.jsonl", *flags)
    assert (result.exit_code, result.stdout) == (2, "")
    assert said in result.stderr
    assert not home.exists()


def test_a_configured_model_plays_every_role_once(tmp_path):
    tasks = write_tasks(tmp_path / "t.jsonl", 1)
    with StubServer() as stub:
        first, again = run(tasks, env=stub.environment), run(tasks, env=stub.environment)
    assert [seen.role for seen in stub.requests] == ["writer", "critic", "reviser", "critic"]
    assert "also the writer" in first.stderr
    assert first.stdout == again.stdout


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
@pytest.mark.parametrize(("name", "code", "repeats"), [("SIGKILL", -9, 3), ("SIGINT", 130, 0)])
def test_a_stopped_batch_repeats_only_the_calls_that_never_came_back(tmp_path, name, code, repeats):
    tasks, held, answer = write_tasks(tmp_path / "t.jsonl", 9), threading.Semaphore(0), threading.Event()

    def stalls_midway(seen):
        if len(stub.requests) > 17:
            held.release()
            answer.wait(60)
        return play_roles(seen)

    # A background shell ignores SIGINT, and a child would inherit that. It does not inherit a handler.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with StubServer(stalls_midway) as stub:
        command = [sys.executable, "-m", "redraft", "run", tasks, "--concurrency", "3"]
        with subprocess.Popen(
            command, cwd=ROOT, env=os.environ | stub.environment, stderr=subprocess.PIPE
        ) as process:
            stalled = all(held.acquire(timeout=60) for _ in range(3))
            process.send_signal(getattr(signal, name))
            any(b"Cancelling" in line for line in process.stderr)
            answer.set()
            process.stderr.read()
        assert (stalled, process.returncode) == (True, code)
        result = run(tasks, env=stub.environment)

    assert "9 of 9 runs finished" in result.stdout
    asked = Counter(json.dumps(seen.body) for seen in stub.requests)
    assert (len(asked), asked.total()) == (36, 36 + repeats)
    assert {len(facts.rounds) for facts in current().batch("t").runs.values()} == {2}
