import csv
import json

from playwright.sync_api import expect


def upload(page, name, text):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": text.encode()}
    with page.expect_response(lambda response: response.request.method == "PUT"):
        page.locator("input[type=file]").set_input_files(file)
    # A new file clears the last import's message, once the server has it.
    expect(page.get_by_text("That did not work")).to_have_count(0)
    expect(page.get_by_text("in this file")).to_be_visible()
    page.get_by_role("button", name="Import").click()


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    return download.value.path().read_text(encoding="utf-8-sig")


def test_a_file_is_refused_then_mended_imported_and_downloaded(page, server):
    label = {"reviewer": "r1", "verdict": "fail", "note": "=1+1 café"}
    good = json.dumps({"id": "a", "draft": "A draft.", "labels": [label]})
    page.goto(f"{server.url}/data")
    expect(page.get_by_text("Nothing to export yet")).to_be_visible()
    page.get_by_label("Batch name").fill("**May** <b>")
    page.keyboard.press("Tab")

    upload(page, "bad.jsonl", good + "\n{oops")
    expect(page.get_by_text("Nothing was stored")).to_contain_text("row 2: is not valid JSON")
    assert not server.home.exists()

    upload(page, "good.jsonl", good)
    expect(page.get_by_text('Imported 1 run, 1 round and 1 label into "**May** <b>"')).to_be_visible()
    assert downloaded(page, "Runs (JSONL)") == server.cli("export", "runs")
    assert json.loads(downloaded(page, "Decisions (JSONL)"))["note"] == "=1+1 café"
    (row,) = csv.DictReader(downloaded(page, "Decisions (CSV)").splitlines())
    assert row["note"] == "'=1+1 café"

    page.get_by_role("link", name="**May** <b>").click()
    expect(page.get_by_role("link", name="A draft.")).to_be_visible()
