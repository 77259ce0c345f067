"""Tags, several critics on one set of labels, a better prompt, and triage, from the command line."""

import json
import random
import re

import pytest
from click.testing import CliRunner

from cli.main import redraft
from redraft.analysis.run_filters import RunFilters
from redraft.analysis.triage import ScoredLabel, choose_step, find_breach, list_steps
from redraft.records.decision import AUTOMATIC
from services.analysis.search import search
from services.critics import mistakes, release
from services.labelling import tags
from services.labelling.plan import sampled_drafts
from services.workspace import current
from tests.importing.reading import lines
from tests.storage.builders import decide, decision
from tests.stub_server import StubServer

PROMPT = "Judge this: {draft}"
BETTER = f"{PROMPT} Fail whatever is stale."


def run(*arguments, status=0):
    result = CliRunner().invoke(redraft, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stdout if status == 0 else result.output


@pytest.fixture
def write(tmp_path):
    def write(text, name="rows.jsonl"):
        (path := tmp_path / name).write_text(text, encoding="utf-8")
        return path

    return write


def is_bad(number):
    return number % 10 < 3


def row(number, labelled=True, score=None, **label):
    """A run that the critic passes whatever it says, with a score that tells good from bad if asked."""
    round_ = {
        "draft": f"Notice {number} is {'stale' if is_bad(number) else 'fresh'}.",
        "verdict": "pass",
        "score": score,
    }
    if labelled:
        said = (
            {"verdict": "fail", "note": f"Out of date ({number}).", "tags": ["stale"]}
            if is_bad(number)
            else {"verdict": "pass"}
        )
        round_["labels"] = [{"reviewer": "r1", "blind": True, "random": True} | said | label]
    return {"id": f"r{number}", "critic": "lax", "rounds": [round_], "desk": "ab"[number % 2]}


def scored(numbers, labelled, **label):
    return lines(
        *(row(n, labelled, (0.1 if is_bad(n) else 0.6) + n * 7 % 30 / 100, **label) for n in numbers)
    )


@pytest.fixture
def batch(write):
    run("import", write(lines(*map(row, range(120)), row(120, False))), "--batch", "b")
    return current().batch("b")


def test_a_second_critic_is_measured_on_the_same_labels_and_changes_nothing_of_the_first(batch, write):
    before = json.loads(run("stats", "--json"))
    said = (f"r{n},{'fail' if (is_bad(n) and n != 0) or n == 5 else 'pass'},Why {n}" for n in range(120))
    file = write("\n".join(["id,verdict,critique", *said, "r120,,", "nobody,pass,"]), "v.csv")
    assert (
        "Added 120 verdicts" in (out := run("critic", "add", file, "--batch", "b", "--name", "v2"))
        and "nobody" in out
    )
    assert "Already there: 120" in run("critic", "add", file, "--batch", "b", "--name", "v2")
    assert re.findall(r"^\S+|^  [\w ]+", run("critic", "list", "--batch", "b"), re.M) == [
        "lax",
        "  Not trusted",
        "v2",
        "  Trusted",
    ]
    found = json.loads(run("critic", "compare", "lax", "v2", "--batch", "b", "--json"))
    assert (found["n"], found["fixed"], found["broken"], found["a"]["kappa"]) == (120, 35, 1, 0)
    assert 0 < found["gain"]["low"] < found["gain"]["estimate"] == pytest.approx(34 / 120)
    assert "Broken: r5, round 0" in run("critic", "compare", "lax", "v2", "--batch", "b", "--drafts")
    assert json.loads(run("stats", "--json")) == before
    run("import", write(run("export", "runs")), "--batch", "copy")
    assert json.loads(run("critic", "compare", "lax", "v2", "--batch", "copy", "--json")) == found


@pytest.mark.parametrize(
    ("content", "name", "says"),
    [
        ("id,verdict\nr1,fail", "v2", "another name"),
        ("id,verdict\nr1,fail", "lax", "name of its own"),
        ("id,verdict\nr2,pass\nr2,fail", "v3", "earlier row"),
        ("id,round,verdict\nr2,4,pass", "v3", "no such round"),
        ("id,draft,verdict\nr2,Other.,pass", "v3", "not that of round 0"),
        ("id,score\nr2,4", "v3", "--scale"),
        ("id,verdict\n2,pass", "v3", "not the batch's"),
    ],
)
def test_verdicts_that_do_not_fit_are_refused_whole(batch, write, content, name, says):
    run("critic", "add", write("id,verdict\nr1,pass", "v.csv"), "--batch", "b", "--name", "v2")
    before = run("export", "runs")
    assert says in run("critic", "add", write(content, "v.csv"), "--batch", "b", "--name", name, status=2)
    assert run("export", "runs") == before


def test_tags_are_counted_renamed_merged_searched_and_exported(batch):
    decide(
        batch, decision("d", run="r0", reviewer="r2", action="label", verdict="fail", tags=["Old", "dull"])
    )
    assert "It misses “stale” most: 36 of 36" in run("critic", "mistakes", "--batch", "b")
    run("tag", "add", "old", "From last year.")
    assert "Merge the two" in run("tag", "rename", "old", "STALE", status=2)
    run("tag", "merge", "old", "stale")
    run("tag", "rename", "stale", "Out of season")
    assert run("tag", "list") == "Out of season: From last year.\n"
    exported = [json.loads(each)["tags"] for each in run("export", "decisions").splitlines()]
    assert (exported.count(["Out of season"]), exported.count(["Out of season", "dull"])) == (36, 1)
    assert len(search(current(), "b", '"out of season"', RunFilters())) == 36
    run("tag", "rename", "out of season", "stale")
    assert [each[::2] for each in mistakes.find_mistakes(current(), "b", None).tags] == [
        ("stale", 36, 36),
        ("dull", 1, 1),
    ]
    version = tags.make_criterion(current(), "stale", "grounded", "r1")
    assert (version.rubric.criteria[-1].name, version.rubric.criteria[-1].blocking) == ("stale", True)


def test_slices_mark_what_is_too_small(batch):
    assert "The critic agrees with reviewers on 80% (48 of 60" in run(
        "critic", "slices", "--batch", "b", "--by", "desk"
    )
    assert "Choose from: desk" in run("critic", "slices", "--batch", "b", "--by", "week", status=2)


def script(proposal):
    def answer(seen):
        asked = seen.messages[-1].content
        if seen.section("prompt"):
            return {"summary": "Looks for stale notices.", "prompt": proposal}
        if seen.section("note 1"):
            return {"tags": [{"name": "Late", "guidance": "It is past its date.", "notes": [1, 2]}]}
        fails = "Fail whatever" in asked and "is stale. Fail" in asked
        return {"reasoning": "Read.", "verdict": "fail" if fails else "pass", "score": 0.1 if fails else 0.9}

    return answer


def test_a_prompt_is_improved_on_one_half_and_measured_only_on_the_other(batch, write, monkeypatch, tmp_path):
    lacking = run("critic", "improve", "lax", "--batch", "b", status=2)
    assert "does not have the prompt" in lacking and "needs a model" in lacking
    with StubServer(script(BETTER)) as stub:
        stub.configure(monkeypatch)
        assert "no {draft}" in run(
            "critic", "run", "--batch", "b", "--name", "mine", "--prompt", write("Hm.", "p.txt"), status=2
        )
        assert "judged 121 drafts" in run(
            "critic", "run", "--batch", "b", "--name", "mine", "--prompt", write(PROMPT, "p.txt")
        )
        out = run("critic", "improve", "mine", "--batch", "b", "-o", tmp_path / "new.txt")
        assert (
            out.startswith("Recommended")
            and f"+{BETTER}" in out
            and (tmp_path / "new.txt").read_text() == BETTER
        )
        paid = len(stub.requests)
        assert (
            run("critic", "improve", "mine", "--batch", "b").startswith("Recommended")
            and len(stub.requests) == paid
        )
        run("critic", "run", "--batch", "b", "--name", "again", "--prompt", tmp_path / "new.txt")
    (shown,) = (each.messages[-1].content for each in stub.requests if each.section("prompt"))
    learnt = {f"r{each}" for each in re.findall(r"Notice (\d+)", shown)}
    for name in ("mine improved", "again"):
        measured = {each.run for each in mistakes.cases_of(current(), batch, name)}
        assert learnt and 40 < len(measured) < 80 and not learnt & measured
    assert "Out of date" in shown and "Tags: stale" in shown


def test_a_prompt_that_is_no_better_is_not_proposed(batch, write, monkeypatch):
    with StubServer(script(f"{PROMPT} Be careful.")) as stub:
        stub.configure(monkeypatch)
        assert "None of 2 attempts" in run(
            "critic", "improve", "lax", "--batch", "b", "--prompt", write(PROMPT, "p.txt"), "--attempts", 2
        )
    assert run("critic", "list", "--batch", "b").count("\n  ") == 1


def test_the_checks_can_be_a_critic_and_notes_become_a_tag_only_once_confirmed(batch, monkeypatch):
    assert "judged 120 drafts" in run(
        "critic", "run", "--batch", "b", "--name", "checks", "--rubric", "grounded", "--only-labelled"
    )
    for number in (3, 4):
        decide(
            batch,
            decision(
                f"d{number}",
                run=f"r{number}",
                reviewer="r2",
                action="label",
                verdict="pass",
                note="Too late.",
            ),
        )
    with StubServer(script("")) as stub:
        stub.configure(monkeypatch)
        (proposed,) = mistakes.propose_tags(current(), "b")
    assert "Late" not in run("tag", "list")
    tags.confirm(current(), proposed)
    assert ("Late", "It is past its date.", 2) in [
        each[:3] for each in mistakes.find_mistakes(current(), "b", "lax").tags
    ]


def triage(*flags):
    return json.loads(run("triage", "--batch", "b", "--json", *flags))


def released():
    return {
        run
        for (run, _), each in current().batch("b").ledger.copies.items()
        if each.facts.reviewer == AUTOMATIC
    }


@pytest.mark.parametrize("label", [{"random": False}, {"blind": False, "random": False}])
def test_only_blind_random_labels_let_drafts_skip(write, label):
    run("import", write(scored(range(200), True, **label) + scored(range(200, 220), False)), "--batch", "b")
    assert triage("--release") == {
        "threshold": None,
        "labels": 0,
        "confidence": 0.9,
        "max_error": 0.1,
        "skip": [],
        "share": 0,
    }


def test_a_models_labels_release_nothing(write):
    run(
        "import",
        write(scored(range(200), True, model_labelled=True) + scored(range(200, 220), False)),
        "--batch",
        "b",
    )
    assert (
        triage()["skip"]
        and "model-labelled" in run("triage", "--batch", "b", "--release", status=2)
        and not released()
    )


def test_skippers_are_released_later_ones_too_until_spot_checks_fail(write):
    run("import", write(scored(range(200), True) + scored(range(200, 300), False)), "--batch", "b")
    batch = current().batch("b")
    decide(batch, decision("d", run="r203", action="label", verdict="fail"))
    found = triage()
    assert found["labels"] == 200 and not released() and "r203" not in found["skip"]
    assert {f"r{n}" for n in range(204, 300) if not is_bad(n)} <= set(found["skip"]) and len(
        found["skip"]
    ) < 76
    assert "With these 200 labels, 7" in run("triage", "--batch", "b", "--release") and released() == set(
        found["skip"]
    )
    audit = sampled_drafts(batch, "final")
    assert (
        triage("--release")["skip"] == [] and sampled_drafts(batch, "final") == audit and 5 < len(audit) < 60
    )

    run(
        "import",
        write(lines(row(303, False, 0.9), row(304, False, 0.1), row(305, False, 0.9) | {"critic": "other"})),
        "--batch",
        "b",
    )
    assert released() - set(found["skip"]) == {"r303"}
    for name in found["skip"][:6]:
        decide(
            batch,
            decision(name, run=name, reviewer="r2", action="label", verdict="fail", blind=True, random=True),
        )
    assert "5 of the last 5 spot checks failed" in release.list_breaches(current())[0][1]
    run("import", write(lines(row(306, False, 0.9))), "--batch", "b")
    assert "r306" not in released() and "Release has stopped" in run(
        "triage", "--batch", "b", "--critic", "lax"
    )


def test_labels_of_one_group_count_as_one():
    for size, skips in ((1, True), (20, False)):
        labels = [ScoredLabel(0.5, False, at // size) for at in range(200)]
        assert bool(choose_step(list_steps([0.5] * 200, labels, 0.1), 0.1)) == skips


def test_spot_checks_within_the_bound_seldom_stop_a_release_and_a_late_drift_does():
    chance = random.Random(1)

    def checks(rates):
        return (ScoredLabel(1, chance.random() < rate, at) for at, rate in enumerate(rates))

    assert sum(find_breach(checks([0.05] * 300), 0.1) is not None for _ in range(200)) <= 20
    assert all(500 < find_breach(checks([0.02] * 500 + [0.5] * 100), 0.1) < 600 for _ in range(20))


def test_the_public_judges_compare_with_the_experts_and_no_story_skips(public_data, write):
    # Every story was labelled, which is as fair as a random draw.
    stories = (public_data / "runs/stories.jsonl").read_text(encoding="utf-8")
    run("import", write(re.sub(r'"blind": ?true', '"blind": true, "random": true', stories)), "--batch", "b")
    assert (triage()["labels"], triage()["threshold"]) == (504, None)
    for name, kappa in (("cgpt", 0.004), ("claudev21", 0.042)):
        run("critic", "add", public_data / f"judges/stories_{name}.csv", "--batch", "b", "--name", name)
        found = json.loads(run("critic", "compare", "gpt4", name, "--batch", "b", "--json"))
        assert (
            found["b"]["kappa"] == pytest.approx(kappa, abs=0.001)
            and triage("--critic", name)["threshold"] is None
        )
