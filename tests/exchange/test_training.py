import json

import pytest
from click.testing import CliRunner

from cli.main import redraft
from redraft.records import Assessment, Round, Run, Source, Task
from redraft.records.decision import AUTOMATIC
from tests.storage.builders import decide, decision, filled

TASK = Task(prompt="Give the price.", sources=(Source(text="It costs £20."),))
WRONG, RIGHT, EDITED = "It costs £30.", "It costs £20.", "The price is £20."
PROMPT = "Give the price.\n\nSource 1:\nIt costs £20."


def revised(run_id="a"):
    first = Round(number=0, draft=WRONG, assessment=Assessment(verdict="fail", critique="Wrong figure."))
    second = Round(number=1, draft=RIGHT, parent=0, assessment=Assessment(verdict="pass"), gate="Better.")
    return Run(id=run_id, task=TASK, rounds=(first, second))


def prefer(name, version, **fields):
    usual = {"question": "preference", "action": "prefer", "verdict": None, "blind": True, "reviewer": name}
    return decision(name, round=1, original=0, version=version, **usual | fields)


def approve(name, text, **fields):
    return decision(name, round=1, question="copy", verdict=None, text=text, **{"action": "approve"} | fields)


def undo(name, **fields):
    return decision(f"undo {name}", round=1, action="undo", verdict=None, supersedes=name, **fields)


FAIL, PASS = decision("f"), decision("p", round=1, verdict="pass")


def cli(*arguments, status=0):
    result = CliRunner().invoke(redraft, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def exported(*arguments):
    return [json.loads(line) for line in cli("export", *arguments).stdout.splitlines()]


@pytest.mark.parametrize(
    ("decisions", "pairs"),
    [
        ([], []),
        ([prefer("r1", 0)], [(WRONG, RIGHT, "comparison")]),
        ([prefer("r1", 0), prefer("r2", 1), prefer("r3", 1)], [(RIGHT, WRONG, "comparison")]),
        ([prefer("r1", 0), prefer("r2", 1)], []),
        ([prefer("r1", None, action="no_preference")], []),
        ([prefer("r1", 1, blind=False)], []),
        ([prefer("r1", 1, model_labelled=True)], []),
        ([prefer("r1", 1), undo("r1", question="preference")], []),
        ([approve("c", EDITED)], [(EDITED, WRONG, "approval")]),
        ([approve("c", WRONG)], []),
        ([approve("c", RIGHT, reviewer=AUTOMATIC)], []),
        ([approve("c", RIGHT, model_labelled=True)], []),
        ([approve("c", EDITED, action="send_back")], []),
        ([approve("c", EDITED), undo("c", question="copy")], []),
        ([FAIL, PASS], [(RIGHT, WRONG, "verdict")]),
        ([FAIL], []),
        ([FAIL, decision("m", round=1, verdict="pass", model_labelled=True)], []),
        ([FAIL, PASS, decision("tie", round=1, reviewer="r2")], []),
        ([FAIL, PASS, approve("c", RIGHT), prefer("r2", 0)], [(WRONG, RIGHT, "comparison")]),
    ],
)
def test_pairs_come_from_peoples_choices_alone(home, decisions, pairs):
    decide(filled(home, revised()), *decisions)
    rows = exported("pairs")
    assert [(row["chosen"], row["rejected"], row["basis"]) for row in rows] == pairs
    assert all(row["prompt"] == PROMPT for row in rows)


@pytest.mark.parametrize(
    ("decisions", "labels"),
    [
        ([FAIL, PASS, approve("c", EDITED)], [(WRONG, False), (RIGHT, True), (EDITED, True)]),
        ([decision("f", round=1), approve("c", RIGHT)], [(RIGHT, False)]),
        ([approve("c", EDITED, waiver="Agreed with the client.")], []),
        ([approve("c", RIGHT, reviewer=AUTOMATIC)], []),
        ([FAIL, decision("tie", reviewer="r2", verdict="pass")], []),
        (
            [FAIL, *(decision(n, reviewer=n, verdict="pass", model_labelled=True) for n in "mn")],
            [(WRONG, False)],
        ),
        ([FAIL, decision("j", question="adjudication", verdict="pass")], [(WRONG, True)]),
    ],
)
def test_labels_come_from_peoples_choices_alone(home, decisions, labels):
    decide(filled(home, revised()), *decisions)
    assert [(row["completion"], row["label"]) for row in exported("labels")] == labels


def test_another_critic_is_scored_on_the_test_set(home, tmp_path):
    rulings = [
        decision(f"j{number}", round=number, question="adjudication", reviewer="lead", verdict=verdict)
        for number, verdict in enumerate(["fail", "pass"])
    ]
    batch = filled(home, revised(), revised("b"))
    decide(batch, decision("outvoted", verdict="pass"), *rulings, decision("other", run="b"))
    assert len(exported("test-set", "--include-majority")) == 3
    cli("export", "test-set", "-o", file := tmp_path / "cases.jsonl")
    assert "Wrong figure" not in file.read_text(encoding="utf-8")
    cli("run", file, "--critic", "checks", "--max-revisions", 0)
    agreement = json.loads(cli("stats", "--batch", "cases", "--json").stdout)["agreement"]
    assert (agreement["n"], agreement["tp"], agreement["tn"]) == (2, 1, 1)


@pytest.mark.parametrize("kind", ["runs", "decisions", "pairs", "labels", "test-set"])
def test_an_empty_workspace_says_why(kind):
    result = cli("export", kind)
    assert result.stdout == ""
    assert "The export is empty. There are no runs yet" in result.stderr


def test_an_empty_export_counts_what_machines_decided(home):
    decide(filled(home, revised()), decision("m", model_labelled=True))
    assert "Not counted: 1 model-labelled or automatic decision." in cli("export", "labels").stderr
    assert "question copy" in cli("export", "decisions", "--question", "copy").stderr
    assert "no batch" in cli("export", "pairs", "--batch", "other", status=2).stderr
