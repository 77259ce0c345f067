"""Real processes writing one batch."""

import subprocess
import sys
from pathlib import Path

from services.maintenance.doctor import examine
from storage.workspace import Workspace
from tests.storage.builders import filled, opened

WRITER = """
import sys
from pathlib import Path
from tests.storage.builders import decide, decision, opened

home, name, count = sys.argv[1:]
batch = opened(Path(home))
print("ready", flush=True)
sys.stdin.readline()
for n in range(int(count)):
    decide(batch, decision(f"{name}-{n}", note="x" * 4000), decision(f"everyone-{n}"))
    print(f"{name}-{n}", flush=True)
"""


def start_together(home, names, count):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [sys.executable, "-c", WRITER, home]
    root = Path(__file__).parents[2]
    writers = [subprocess.Popen([*command, name, str(count)], cwd=root, **pipes) for name in names]
    for writer in writers:
        assert writer.stdout.readline() == "ready\n"
    for writer in writers:
        print(file=writer.stdin, flush=True)
    return writers


def test_four_writers_lose_nothing_and_store_a_shared_decision_once(home):
    batch = filled(home)
    for writer in start_together(home, "abcd", 25):
        writer.communicate()
        assert writer.returncode == 0
    decisions = batch.tables[-1]
    expected = [f"{name}-{n}" for name in [*"abcd", "everyone"] for n in range(25)]
    assert sorted(doc["id"] for _, doc in decisions.scan()) == sorted(expected)
    assert len(decisions.segments()) > 1


def test_killed_writers_keep_all_that_they_acknowledged(home):
    filled(home)
    acknowledged = set()
    for writer in start_together(home, "ab", 100_000):
        acknowledged |= {writer.stdout.readline().strip() for _ in range(10)}
        writer.kill()
        acknowledged |= set(writer.communicate()[0].split())
    assert len(acknowledged) >= 20
    assert acknowledged <= opened(home).ledger.ids
    assert examine(Workspace(home)).problems == []
