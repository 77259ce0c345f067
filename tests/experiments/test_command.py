import json
import threading
from collections import Counter

import pytest
from click.testing import CliRunner

from cli.main import redraft
from redraft.records import Decision
from redraft.records.experiment import DESIGNS
from redraft.rubrics import load_rubric
from services import experiments, model_settings
from services.analysis.facts import collect_facts
from services.demo.experiment import NAME, install_experiment
from services.workspace import current
from tests.experiments import quiz
from tests.stub_server import StubServer, error, play_roles


def cli(*arguments, env=None):
    return CliRunner().invoke(redraft, ["experiment", *map(str, arguments)], env=env)


def shown(*arguments):
    result = cli("show", *arguments, "--json")
    assert result.exit_code == 0, result.output
    data = json.loads(result.stdout)
    return data | {"by_arm": {each["arm"]: each for each in data["comparisons"]}}


def price(*models):
    model_settings.save(current(), {"prices": {name: {"input": 1, "output": 5} for name in models}})


@pytest.fixture
def tasks(tmp_path):
    return quiz.write(tmp_path / "quiz.jsonl", quiz.rows())


@pytest.fixture
def drafts(tmp_path):
    return quiz.write(tmp_path / "quiz.jsonl", quiz.rows(drafts=True))


def test_the_estimate_comes_first_and_spends_nothing(tasks, home):
    with StubServer(quiz.play) as stub:
        result = cli("run", tasks, env=stub.environment)
        assert result.exit_code == 0 and not home.exists()
        assert "no price for stub" in result.stdout and "Add --yes" in result.stderr
        price("stub")
        estimate = json.loads(cli("run", tasks, "--stronger", "big", "--json", env=stub.environment).stdout)
    assert not stub.requests and not current().batches()
    arms = {each["arm"]: each["forecast"] for each in estimate["arms"]}
    assert arms["single"]["calls"] == arms["improve"]["calls"] == {"low": 12, "high": 12}
    assert 0 < arms["critique"]["cost"]["low"] < arms["critique"]["cost"]["high"]
    assert arms["stronger"]["cost"] is None and estimate["forecast"]["cost"] is None
    assert estimate["unpriced"] == ["big"]


def test_all_seven_arms_run_and_share_their_first_drafts(tasks):
    price("stub")
    with StubServer(quiz.play) as stub:
        result = cli("run", tasks, "--stronger", "big", "--yes", env=stub.environment)
    assert result.exit_code == 0, result.output
    assert "No measurable gain from “Improve this” over “Single pass”." in result.stdout
    assert not any("hidden-note" in json.dumps(seen.body) for seen in stub.requests)
    assert not any(seen.section("findings") for seen in stub.requests if quiz.improving(seen))
    writers = Counter(seen.body["model"] for seen in stub.requests if seen.role == "writer")
    assert writers == {"stub": 12 + 3 * 12, "big": 12}

    data = shown("quiz")
    arms = {each["arm"]: each for each in data["arms"]}
    assert list(arms) == list(DESIGNS) and data["success_source"] == "reference"
    assert [each["success"]["value"] for each in arms.values()] == [0.5, 0.5, 1, 1, 1, 1, 1]
    assert [arms[kind]["per_task"]["calls"] for kind in ("single", "improve", "critique")] == [1, 2, 3]
    assert arms["best_of_3_revise"]["per_task"] == arms["best_of_3"]["per_task"]
    assert arms["improve"]["per_task"]["cost"] == pytest.approx(2 * (100 * 1 + 20 * 5) / 1e6)
    assert arms["stronger"]["per_task"]["cost"] is data["spent"]["cost"] is None
    assert data["spent"]["calls"] == len(stub.requests)
    for arm in experiments.experiment_named(current(), "quiz").arms:
        made = sum(len(current().batch(arm.batch).run(f"q{n}").calls) for n in range(12))
        assert arm.forecast.calls.low <= made <= arm.forecast.calls.high

    measures = data["by_arm"]["critique"]["full"]["measures"]
    assert measures["success_reference"]["outcome"] == "better"
    assert measures["groundedness"]["steered"] and not measures["success_reference"]["steered"]
    assert data["by_arm"]["best_of_3_revise"]["baseline"] == "best_of_3"
    assert shown("quiz", "--against", "improve")["by_arm"]["critique"]["baseline"] == "improve"


def test_with_no_key_given_drafts_meet_the_checks_and_rules(drafts):
    result = cli("run", drafts, "--yes")
    assert result.exit_code == 0 and "costs nothing" in result.stderr
    assert "“Checks and rules” succeeds more often than “Single pass”." in result.stdout
    data = shown("quiz", "--success", "checks", "--tag", "even")
    assert len(data["skipped"]) == 5 and all("needs a model" in each for each in data["skipped"].values())
    (comparison,) = data["comparisons"]
    assert "also steered" in comparison["warnings"][0]
    assert (comparison["full"]["tasks"], comparison["subset"]["tasks"]) == (12, 6)
    assert comparison["warnings"][1].startswith("The subset rests on only 6")
    assert comparison["subset"]["headline"].startswith("No measurable gain")
    text = cli("show", "quiz", "--group", "notice-1").stdout
    assert "All tasks: " in text and "Only group notice-1: No measurable gain" in text
    assert cli("list").stdout == "quiz\t24 of 24 runs finished\n"


def test_given_drafts_leave_out_the_arms_that_write_unless_they_are_set_aside(drafts):
    with StubServer() as stub:
        given, fresh = (
            json.loads(cli("run", drafts, "--stronger", "big", "--json", *more, env=stub.environment).stdout)
            for more in ([], ["--fresh"])
        )
    assert list(given["skipped"]) == ["best_of_3", "best_of_3_revise", "stronger"]
    assert (given["given_drafts"], fresh["given_drafts"], fresh["skipped"]) == (12, 0, {})


def test_a_failed_call_is_unknown_and_resuming_pays_only_for_it(tasks):
    broken = {"on": True}

    def flaky(seen):
        number = seen.section("task").split()[3]
        fails = (seen.role == "writer" and number == "0") or (quiz.improving(seen) and number == "2")
        return error(400) if fails and broken["on"] else quiz.play(seen)

    with StubServer(flaky) as stub:
        result = cli("run", tasks, "--arm", "improve", "--yes", env=stub.environment)
        assert result.exit_code == 1 and "21 of 24 runs finished" in result.stderr
        section = shown("quiz")["by_arm"]["improve"]["full"]
        gap = section["measures"]["success_reference"]["difference"]
        assert (gap["value"], gap["n"], gap["unknown"]) == (0, 10, 2)
        assert (section["regressions"]["value"], section["regressions"]["unknown"]) == (0, 1)
        broken["on"], before = False, len(stub.requests)
        assert cli("resume", "quiz", env=stub.environment).exit_code == 0
    assert len(stub.requests) - before == 3
    assert shown("quiz")["by_arm"]["improve"]["warnings"] == []


def test_a_refused_key_stops_the_later_arms(tasks):
    with StubServer(lambda seen: error(401)) as stub:
        result = cli("run", tasks, "--yes", env=stub.environment)
    assert result.exit_code == 1 and "refused the API key" in result.stderr
    assert current().batch_names() == ["quiz: Single pass"]
    assert "No two arms have been scored" in result.stdout


def test_cancelling_stops_every_arm_and_resuming_repeats_no_call(tasks, monkeypatch):
    asked, answer = threading.Event(), threading.Event()

    def held_back(seen):
        asked.set()
        answer.wait(60)
        return quiz.play(seen)

    with StubServer(held_back) as stub, tasks.open("rb") as file:
        stub.configure(monkeypatch)
        planned = experiments.plan(current(), file, tasks.name, load_rubric("grounded"), arms=["improve"])
        experiments.start(current(), planned)
        assert asked.wait(60) and "already running" in cli("resume", "quiz").stderr
        cli("cancel", "quiz")
        answer.set()
        assert experiments.wait(current(), "quiz", 60)
        assert len(stub.requests) < 12 and current().batch_names() == ["quiz: Single pass"]
        assert cli("resume", "quiz").exit_code == 0
    assert len(stub.requests) == 24


def test_best_of_3_is_revised_once_without_being_assessed_again(tmp_path):
    def hype(seen):
        return (
            "Amazing: an amazing, incredible day. A world-class one."
            if seen.role == "writer"
            else play_roles(seen)
        )

    path = quiz.write(tmp_path / "quiz.jsonl", quiz.rows(1))
    with StubServer(hype) as stub:
        assert cli("run", path, "--arm", "best_of_3_revise", "--yes", env=stub.environment).exit_code == 0
    picked, revised = (
        current().batch(f"quiz: {title}").run("q0") for title in ("Best of 3", "Best of 3, revised")
    )
    assert revised.rounds[0].assessment == picked.final.assessment
    assert [call.role for call in revised.calls] == ["reviser", "critic"]


@pytest.mark.parametrize(("model_labelled", "source"), [(False, "people"), (True, "reference")])
def test_people_outrank_reference_answers(drafts, model_labelled, source):
    cli("run", drafts, "--yes")
    assert shown("quiz")["success_source"] == "reference"
    for batch, verdict in zip(current().batches(), ("pass", "fail"), strict=True):
        with batch.deciding() as store:
            for run in list(batch.runs.values())[:10]:
                said = {
                    "reviewer": "r1",
                    "action": "label",
                    "verdict": verdict,
                    "model_labelled": model_labelled,
                }
                store(Decision(id=run.id, run=run.id, round=run.final.number, **said))
    data = shown("quiz")
    people = data["by_arm"]["critique"]["full"]["measures"]["success_people"]
    assert data["success_source"] == source
    assert (people["outcome"], people["difference"]["unknown"]) == (
        ("unknown", 12) if model_labelled else ("worse", 2)
    )


@pytest.mark.parametrize(
    ("change", "flags", "said"),
    [
        ({"meta": {"answerable": "perhaps"}}, [], "row 2: meta.answerable"),
        ({"meta": {"reference": "word " * 31}}, [], "Give the key fact"),
        ({"meta": {"reference": "4 May", "answerable": False}}, [], "Remove one"),
        ({"id": "q0"}, [], "Give each its own id"),
        ({"draft": None}, [], "no model to write one"),
        ({}, ["--arm", "improve"], "nothing to compare"),
        ({}, ["--fresh"], "need a model"),
        ({}, ["--name", "x" * 101], "needs a name"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_stored(tmp_path, home, change, flags, said):
    first, second = quiz.rows(2, drafts=True)
    result = cli("run", quiz.write(tmp_path / "bad.jsonl", [first, second | change]), "--yes", *flags)
    assert result.exit_code == 2 and said in result.stderr
    assert not home.exists()


def test_unknown_names_are_answered_with_the_known_ones(drafts):
    cli("run", drafts, "--yes")
    for arguments, said in (
        (["run", drafts, "--yes"], "already an experiment"),
        (["show", "other"], '"quiz"'),
        (["show", "quiz", "--tag", "prime"], '"even", "odd"'),
        (["show", "quiz", "--against", "stronger"], "single, critique"),
    ):
        result = cli(*arguments)
        assert result.exit_code == 2 and said in result.stderr


def test_the_demo_is_marked_as_scripted_and_stays_out_of_pooled_figures(drafts):
    CliRunner().invoke(redraft, ["import", str(drafts)])
    install_experiment(current())
    install_experiment(current())
    data = shown(NAME)
    assert data["scripted"] and len(data["arms"]) == 7
    assert all(each["success"]["n"] == data["tasks"] for each in data["arms"])
    assert {run.batch for run in collect_facts(current(), None).runs} == {"quiz"}
    assert "Left out: the 7 batches" in CliRunner().invoke(redraft, ["report"]).stdout
    arms = [run for run in collect_facts(current(), None, arms=True).runs if run.batch != "quiz"]
    assert len(arms) == 7 * data["tasks"] and all(run.scripted for run in arms)
