"""The one runner behind batches, rubric trials and experiments."""

import threading

import pytest

from redraft.errors import RedraftError
from services.background import Runner
from storage.files import SaveFailed, StateFile
from storage.job_lock import JobLock


@pytest.fixture
def runner(tmp_path):
    return Runner(StateFile(tmp_path / "job.json"), JobLock(tmp_path))


def test_one_job_runs_at_a_time_and_takes_what_is_queued_even_as_it_ends(runner):
    taken, ending, go = [], threading.Event(), threading.Event()

    def work(job):
        taken.extend(job.take_queue())
        ending.set()
        assert go.wait(30)

    assert runner.start(work, queue=["a"]) and ending.wait(30)
    assert not runner.start(work, queue=["b"]) and runner.progress().running
    go.set()
    assert runner.wait(30) and taken == ["a", "b"]
    assert runner.progress().plain() == {}


def test_another_process_cancels_through_the_file_and_that_is_no_failure(runner):
    def work(job):
        with runner.state.editing() as state:
            state["cancel"] = True
        job.report("Reading", 1, 2)

    assert runner.start(work) and runner.wait(30)
    assert runner.progress().note.startswith("Cancelled") and not runner.progress().error
    assert runner.start(lambda job: job.report("Reading", 2, 2)) and runner.wait(30)
    assert (runner.progress().done, runner.progress().note) == (2, None)


@pytest.mark.parametrize(
    ("error", "told"), [(RedraftError("No key."), "No key."), (KeyError("secret"), "unexpected KeyError")]
)
def test_a_failure_is_told_in_words_and_frees_the_lock(runner, error, told):
    def work(job):
        raise error

    assert runner.start(work, queue=["never taken"]) and runner.wait(30)
    assert told in runner.progress().error and not runner.progress().running


def test_a_job_that_cannot_save_its_end_still_says_why(runner, monkeypatch):
    def full(*_):
        raise SaveFailed(OSError(28, "No space left"))

    assert runner.start(lambda job: monkeypatch.setattr("storage.files.write_docs", full)) and runner.wait(30)
    assert "No space left" in runner.progress().error and not runner.progress().running


@pytest.mark.parametrize(
    ("stored", "told"),
    [
        ({"progress": {"running": True}}, "It was cut off."),
        ({"halted": "Bad key."}, "Bad key."),
        ({"work": {"error": "No labels."}}, "No labels."),
    ],
)
def test_what_a_dead_process_or_format_1_left_is_told(runner, stored, told):
    with runner.state.editing() as state:
        state.update(stored)
    assert runner.progress().error.startswith(told) and not runner.progress().running
