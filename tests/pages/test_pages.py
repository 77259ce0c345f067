"""The pages' logic. What needs a real browser is in tests/browser."""

import json
import re

import pytest

from app import PAGES
from redraft.rubrics import load_rubric, rubric_toml
from services import experiments, jobs
from services.workspace import current
from tests.browser.desk import write_runs
from tests.experiments import quiz
from tests.loop.article import ARTICLE, FAULTS, FIGURES, FOLDER, SOURCE_FILES, obedient, with_all
from tests.pages.driving import Page
from tests.services.test_trust import audit, run_batch
from tests.stub_server import StubServer, error
from tests.test_cli import cli

SPANISH = "It cost £20 señor."


@pytest.mark.parametrize(("name", "title"), [each[:2] for each in PAGES if each[0] != "review"])
def test_each_page_draws_on_an_empty_workspace_and_writes_nothing(name, title, home):
    assert [each.value for each in Page(name).app.title] == [title]
    assert not home.exists()


def test_mending_a_faulty_panel_keeps_the_other_choices():
    chosen = {"Tokens": 500, "Revision limit": 1, "Times to score each draft": 2}
    page = Page("new_run")
    for label, value in chosen.items():
        page.set(label, value)
    assert "more than the 3 members" in page.click("A panel of critics").set("Quorum", 5).text
    assert not page.widgets("Tokens")
    page.set("Quorum", 2)
    assert {label: page.widgets(label)[0].value for label in chosen} == chosen


def test_rolling_back_offers_the_version_that_was_last_in_use(tmp_path):
    file = tmp_path / "grounded.toml"
    for description in ("Second.", "Third."):
        file.write_text(rubric_toml(load_rubric("grounded").changed(description=description)), "utf-8")
        cli("rubric", "add", file)
    for order in (("release", "grounded", "v2"), ("roll-back", "grounded"), ("release", "grounded", "v3")):
        cli("rubric", *order, "--by", "Ann", "--reason", "To try it.")
    page = Page("rubrics")
    page.widgets("Your name")[-1].set_value("Ann")
    (button,) = (each for each in page.app.button if each.label == "Roll back")
    button.click()
    assert page.run().text.count("Rolled back to v1") == 2


def test_passes_that_waited_for_trust_are_released_by_a_button():
    run_batch("first", 14, 14)
    page = Page("critic")
    assert "withheld" in page.text and not page.widgets("Release them")
    audit("first")
    assert not page.run().click("Release them").widgets("Release them")
    rows = map(json.loads, cli("export", "decisions").splitlines())
    assert {row["run"] for row in rows if row["action"] == "approve"} == set(map(str, range(14)))


def test_an_import_says_at_once_that_its_critic_is_far_from_people(tmp_path):
    round_ = {"draft": "Fine.", "verdict": "pass", "labels": [{"reviewer": "ann", "verdict": "fail"}]}
    file = write_runs(tmp_path / "kind.jsonl", [{"id": str(at), "rounds": [round_]} for at in range(20)])
    page = Page("data").upload("JSON Lines", file).click("Import")
    assert "The critic passes 100% of these drafts. People pass 0%." in page.text


def test_the_headline_names_an_arm_that_could_not_be_compared(tmp_path, monkeypatch):
    with StubServer(lambda seen: error(400) if seen.body["model"] == "big" else quiz.play(seen)) as stub:
        stub.configure(monkeypatch)
        page = Page("experiments").set("The stronger model's name", "big")
        page.upload(page.app.file_uploader[0].label, quiz.write(tmp_path / "quiz.jsonl", quiz.rows(4)))
        page.click("Accept the estimate and run 7 arms")
        assert experiments.wait(current(), "quiz", 60)
    assert "Too little is scored to compare “Stronger model”." in page.run().text


def test_an_import_names_a_guessed_encoding_and_takes_another(tmp_path):
    (file := tmp_path / "mac.csv").write_bytes(f"draft\n{SPANISH}".encode("mac_roman"))
    page = Page("data").upload("JSON Lines", file)
    assert "was read as" in page.text and SPANISH not in page.text
    assert "was read as" not in page.set("Encoding", "mac-roman").text
    page.click("Import")
    assert SPANISH in cli("export", "runs")


def test_documents_are_read_in_the_encoding_that_is_chosen(tmp_path):
    (file := tmp_path / "mac.txt").write_bytes(SPANISH.encode("mac_roman"))
    page = Page("new_run").upload("A Word", file)
    assert "was read as" in page.text
    assert page.set("Encoding", "mac-roman").widgets("Source 1")[0].value == SPANISH

    Page("new_run").upload("Drafts as", file).set("Encoding", "mac-roman").click("Start the batch")
    assert jobs.wait(current(), "mac", 60) and SPANISH in cli("export", "runs")


def test_a_pasted_task_is_mended_with_no_key():
    page = Page("new_run")
    assert "neither a task nor a draft" in page.click("Start the run").text
    page.set("Source 1", "The council will spend £20 million on the harbour.").click("Add a source")
    page.set("Source 2", "Work starts in spring.").click("High stakes")
    page.set("Draft", "The council will spend £30 million on the harbour.").click("Start the run")
    assert jobs.wait(current(), "Pasted tasks", 60)
    assert "[Finished]" in page.run().text and re.search(r"v1\W+Fine", page.text)
    run = json.loads(cli("export", "runs"))
    assert len(run["sources"]) == 2 and run["high_stakes"]
    assert run["rounds"][-1]["draft"] == "The council will spend £20 million on the harbour."
    (link,) = (each.proto for each in page.app.get("page_link") if each.proto.label == "Open on the desk")
    assert link.page == "review" and run["id"] in link.query_string


def test_a_halted_batch_says_why_and_can_be_dismissed(tmp_path, monkeypatch):
    file = write_runs(tmp_path / "b.jsonl", [{"id": str(at), "task": "Report it."} for at in range(30)])
    with StubServer(lambda _: error(401)) as stub:
        stub.configure(monkeypatch)
        page = Page("new_run").upload("Drafts as", file).click("Start the batch")
        assert jobs.wait(current(), "b", 60)
    assert "[Halted]" in page.run().text and "refused the API key" in page.text
    assert "Halted" not in page.click("Dismiss").text
    assert not Page("new_run").widgets("Resume")
    assert len(cli("export", "runs").splitlines()) == 30


def test_a_model_from_new_run_mends_all_twelve_faults_of_an_article(monkeypatch):
    with StubServer(obedient) as stub:
        stub.configure(monkeypatch)
        page = Page("new_run").upload("Drafts as", FOLDER / "article.md")
        page.upload("Sources that every", *SOURCE_FILES).click("Start the batch")
        assert jobs.wait(current(), "article", 60)
    run = current().batch("article").run("article")
    assert run.stop.reason == "no_material_defect"
    assert run.final.draft.strip() == with_all(ARTICLE, FAULTS | FIGURES).strip()
