"""A whole article goes from New run or the command line to an approved text."""

import json

from playwright.sync_api import expect

from tests.browser.widgets import settled
from tests.loop.article import ARTICLE, FAULTS, FIGURES, FOLDER, SOURCE_FILES, obedient, with_all
from tests.stub_server import StubServer

SOURCES = [each for path in SOURCE_FILES for each in ("--source", path)]
SOURCE = "The library reopens in May. Its roof was replaced."
DRAFT = "The library reopens in May. It has 42% more space. Its roof was replaced."


def final(desk):
    return desk.page.get_by_test_id("final")


def approved(desk):
    return [text.strip() for (text,) in desk.press("p").decisions("text")]


def start_from_new_run(desk):
    page = desk.page
    page.goto(f"{desk.server.url}/new_run")
    page.get_by_role("tab", name="Upload many").click()
    uploads = page.get_by_role("tabpanel", name="Upload many").locator("input[type=file]")
    uploads.set_input_files(FOLDER / "article.md")
    expect(page.get_by_text("With no source, figures cannot be checked.")).to_be_visible()
    uploads.nth(1).set_input_files(SOURCE_FILES)
    expect(page.get_by_text("Every draft gets 3 sources.")).to_be_visible()
    settled(page)
    page.get_by_role("button", name="Start the batch").dblclick()
    expect(page.get_by_text("Finished", exact=True)).to_be_visible()
    (run,) = map(json.loads, desk.server.cli("export", "runs").splitlines())
    page.get_by_role("link", name="Edit the copy").click()
    desk.painted()
    return run


def test_with_no_key_only_the_three_figures_change(desk):
    assert start_from_new_run(desk)["stop_reason"] == "needs_human"
    desk.page.reload()
    assert approved(desk.painted()) == [with_all(ARTICLE, FIGURES).strip()]


def test_a_model_from_the_command_line_mends_all_twelve(desk):
    with StubServer(obedient) as stub:
        desk.server.env |= stub.environment
        said = desk.server.cli("run", FOLDER / "article.md", *SOURCES, "--batch", "b")
    assert "no_material_defect" in said
    assert approved(desk.open(mode="edit")) == [with_all(ARTICLE, FAULTS | FIGURES).strip()]


def test_a_removal_is_only_suggested_and_is_made_once_for_one_editor(desk, colleague, tmp_path):
    (tasks := tmp_path / "b.jsonl").write_text(json.dumps({"id": "a", "draft": DRAFT, "sources": [SOURCE]}))
    desk.server.cli("run", tasks)
    expect(final(desk.open(mode="edit"))).to_have_text(DRAFT)
    desk.page.get_by_role("button", name="Remove the sentence").dblclick()
    expect(final(desk)).to_have_text(SOURCE)
    expect(final(colleague.open(mode="edit", reviewer="r2"))).to_have_text(DRAFT)
    desk.page.reload()
    assert approved(desk.painted()) == [SOURCE]
