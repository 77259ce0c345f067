import json
import re
import zipfile

from playwright.sync_api import expect

from tests.browser.desk import write_runs
from tests.browser.test_desk_edit import DRAFT, run
from tests.exchange.documents import comments, pdf_file, resolved, word_file

WRONG, RIGHT = "The wall cost £30 million.", "The wall cost £20 million."


def file(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def test_the_text_on_screen_goes_to_word_and_then_into_the_zip(desk):
    page, merged = desk.page, DRAFT.replace("£30", "£20")
    desk.load([run("a"), run("b")]).open(mode="edit").press(",", " ")
    with page.expect_download() as tracked:
        desk.press("w", "Enter")
    data = tracked.value.path().read_bytes()
    assert (resolved(data, True), resolved(data, False)) == (merged, DRAFT)
    assert [words for _, _, words in comments(data)] == ["£30 million", "thrilled"]
    expect(page.get_by_role("dialog")).to_have_count(0)
    with page.expect_download() as clean:
        desk.press("w", "ArrowRight", "Enter")
    assert clean.value.suggested_filename == "a.docx"
    assert resolved(clean.value.path().read_bytes(), False) == merged
    expect(page.get_by_role("dialog")).to_have_count(0)
    desk.press("p").shows("b").pending(0)

    page.goto(f"{desk.server.url}/data")
    expect(page.get_by_text("1 approved run. Left out 1 run: 1 undecided.")).to_be_visible()
    with page.expect_download() as packed:
        page.get_by_role("button", name="Final texts (zip)").click()
    assert zipfile.ZipFile(packed.value.path()).read("b/a.txt").decode() == merged

    page.goto(f"{desk.server.url}/runs?copy=approved")
    expect(page.get_by_test_id("row")).to_contain_text("Approved")
    page.get_by_test_id("row").get_by_role("link", name="Edit").click()
    expect(page).to_have_url(re.compile("mode=edit"))
    expect(page.get_by_test_id("outcome")).to_contain_text("Approved")


def test_a_source_is_read_from_a_file_on_the_desk(desk, tmp_path):
    desk.server.cli("run", write_runs(tmp_path / "b.jsonl", [{"id": "wall", "draft": WRONG}]))
    desk.open().press("+")
    dialog = desk.page.get_by_role("dialog", name="Add a source")
    dialog.get_by_label("Or read it from").set_input_files(file("scan.pdf", pdf_file([])))
    expect(dialog).to_contain_text("may be a scan")
    dialog.get_by_label("encoding").fill("mac-roman")
    dialog.get_by_label("Or read it from").set_input_files(file("mac.txt", "£ señor".encode("mac_roman")))
    expect(dialog.get_by_label("The source's text")).to_have_value("£ señor")
    for label in ("The source's text", "Its name"):
        dialog.get_by_label(label).clear()
    dialog.get_by_label("Or read it from").set_input_files(file("minutes & más.pdf", pdf_file([RIGHT])))
    expect(dialog.get_by_label("Its name")).to_have_value("minutes & más.pdf")
    dialog.get_by_role("button", name="Add and resume").click()
    desk.page.get_by_role("button", name="v2").click()
    expect(desk.draft).to_have_text(RIGHT)


def test_documents_start_runs(server, page):
    page.goto(f"{server.url}/new_run")
    page.get_by_role("button", name="Read the draft from a file").click()
    chooser = page.get_by_test_id("stPopoverBody").locator("input[type=file]")
    chooser.set_input_files(file("cut.docx", b"PK"))
    expect(page.get_by_text("cut.docx is damaged")).to_be_visible()
    chooser.set_input_files(file("brief.docx", word_file(WRONG)))
    expect(page.get_by_role("textbox", name="Draft")).to_have_value(WRONG)
    page.keyboard.press("Escape")

    page.get_by_role("tab", name="Upload many").click()
    uploads = page.get_by_role("tabpanel", name="Upload many").locator("input[type=file]")
    uploads.set_input_files([file("a.docx", word_file(WRONG)), file("a.md", RIGHT.encode())])
    expect(uploads).to_have_count(2)
    with page.expect_response(lambda response: response.request.method == "PUT"):
        uploads.last.set_input_files(file("minutes.pdf", pdf_file([RIGHT])))
    expect(page.get_by_text("Every draft gets 1 source.")).to_be_visible()
    page.get_by_role("button", name="Start the batch").click()
    expect(page.get_by_text("Finished", exact=True)).to_be_visible()
    runs = map(json.loads, server.cli("export", "runs", "--batch", "Documents").splitlines())
    assert [(each["id"], each["rounds"][-1]["draft"]) for each in runs] == [("a", RIGHT), ("a (2)", RIGHT)]

    page.get_by_role("link", name="Edit the copy").click()
    for title in ("a", "a (2)"):
        expect(page.get_by_role("heading", name=title, exact=True)).to_be_visible()
        page.wait_for_timeout(250)  # Any sooner after the last would be a double click.
        page.get_by_role("button", name="Approve").click()
    page.get_by_role("link", name="Download the final texts").click()
    expect(page.get_by_text("2 approved runs")).to_be_visible()
