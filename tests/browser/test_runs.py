import json
import re

from playwright.sync_api import expect


def test_search_filter_page_and_open(page, server, inputs, tmp_path):
    page.goto(f"{server.url}/runs")
    expect(page.get_by_text("No runs yet")).to_be_visible()
    many = [{"id": f"n{n}", "draft": f"Notice {n}.", "stop_reason": "plateau"} for n in range(60)]
    (tmp_path / "notices.json").write_text(json.dumps(many))
    server.cli("import", inputs / "awkward_text.jsonl")
    server.cli("import", tmp_path / "notices.json")
    rows = page.get_by_test_id("row")

    page.goto(f"{server.url}/runs?stop=plateau&page=3")
    expect(rows).to_have_count(10)
    page.locator(".st-key-pager_above").get_by_text("2", exact=True).click()
    expect(rows.first).to_contain_text("Notice 25.")
    expect(page).to_have_url(re.compile("page=2"))

    page.get_by_label("Search", exact=True).fill("bold")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No run matches")).to_be_visible()
    expect(page).to_have_url(re.compile("q=bold"))
    page.get_by_role("button", name="Clear search and filters").click()
    expect(rows.first).to_contain_text("Plans cost US$5 or US$ 9, and 2*3*4 is __not__ 234.")

    page.goto(f"{server.url}/runs?q=bold&round=1")
    expect(rows).to_have_count(1)
    expect(rows).to_contain_text("Use <b>bold</b>, :red[red], # hashes and ![a chart](/missing.png)")
    rows.click()
    item = page.get_by_test_id("item")
    expect(item).to_have_attribute("data-run", "markup")
    expect(item).to_have_attribute("data-round", "1")
