from playwright.sync_api import expect

from tests.browser.widgets import choose

FILE = "Nr;Text;Fehler;Note\n1;**Erster** Entwurf;yes;2\n2;Zweiter;no;5\n3;Dritter;no;9\n"


def pick(page, label, option):
    choose(page.get_by_role("combobox", name=label), option, exact=True)


def test_a_file_is_mapped_previewed_imported_and_its_mapping_reused(page, server, tmp_path):
    (file := tmp_path / "mai.csv").write_text(FILE)
    page.goto(f"{server.url}/data")
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("Choose the column that holds the draft")).to_be_visible()

    first_run = page.locator(".st-key-first_run")
    pick(page, "Draft", "Text")
    expect(first_run).to_contain_text("**Erster** Entwurf")
    pick(page, "Critic's verdict", "Fehler")
    page.get_by_text("fails", exact=True).click()
    expect(first_run).to_contain_text("Fail")
    pick(page, "Score", "Note")
    page.get_by_label("Scale, from the worst").fill("1-5")
    page.keyboard.press("Enter")
    expect(first_run).to_contain_text("Score 0.25")
    assert not server.home.exists()

    page.get_by_role("button", name="Save mapping").click()
    page.get_by_role("textbox", name="Name", exact=True).fill("Mai")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Saved, for this")).to_be_visible()
    page.keyboard.press("Escape")

    page.get_by_text("Skip bad rows").click()
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Imported 2 runs")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Rows left out").click()
    assert "Dritter" in download.value.path().read_text(encoding="utf-8-sig")
    assert "Already there: 2 runs" in server.cli("import", file, "--mapping", "Mai", "--skip-bad")
