from playwright.sync_api import expect

from tests.browser.desk import write_runs


def test_adding_a_source_resumes_the_run(desk, tmp_path):
    task = {"id": "wall", "draft": "The wall cost £30 million."}
    desk.server.cli("run", write_runs(tmp_path / "b.jsonl", [task]))
    desk.open().press("+")
    dialog = desk.page.get_by_role("dialog", name="Add a source")
    dialog.get_by_role("button", name="Add and resume").click()
    expect(dialog).to_contain_text("The source is empty")

    dialog.get_by_label("The source's text").focus()
    desk.type("Minutes\nThe wall cost £20 million.")
    dialog.get_by_role("button", name="Add and resume").click()
    desk.page.get_by_role("button", name="v2").click()
    expect(desk.draft).to_have_text("The wall cost £20 million.")
    expect(desk.page.get_by_role("button", name="Add a source")).to_be_hidden()
