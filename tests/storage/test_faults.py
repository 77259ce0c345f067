"""The fault benchmark in its quick form. It forks, so it gets a process of its own."""

import json
import os
import subprocess
import sys

import pytest

from tests.browser.harness import ROOT

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the faults need fork and resource limits")


@pytest.fixture(scope="module")
def figures():
    command = [sys.executable, "-m", "benchmarks.faults", "--kills=15", "--each=3", "--outages=3"]
    env = {name: value for name, value in os.environ.items() if not name.startswith(("OPENAI_", "REDRAFT_"))}
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)
    assert not done.stderr
    return {row["fault"]: row for row in map(json.loads, done.stdout.splitlines())}


@pytest.mark.parametrize("fault", ["kills", "writers", "full_disk", "read_only"])
def test_no_acknowledged_decision_is_lost_or_doubled(figures, fault):
    assert [figures[fault][harm] for harm in ("lost", "doubled", "damaged")] == [0, 0, 0]


def test_killed_imports_are_whole_or_absent_and_killed_runs_end_as_undisturbed_ones_do(figures):
    found = figures["kills"]
    assert (found["killed_in_imports"], found["broken_imports"]) == (5, 0)
    assert (found["killed_in_runs"], found["wrong_batches"]) == (5, 0)


def test_every_one_of_32_writers_is_answered(figures):
    assert (figures["writers"]["acknowledged"], figures["writers"]["unanswered"]) == (33 * 3, 0)


@pytest.mark.parametrize("fault", ["full_disk", "read_only"])
def test_a_failed_save_says_so_and_arrives_later_while_reading_goes_on(figures, fault):
    found = figures[fault]
    assert found["failed_saves"] == 15
    assert (found["unexplained"], found["never_arrived"], found["unreadable"]) == (0, 0, 0)
