"""Starts Redraft in each way that the README offers, and tries the desk in Firefox. Run `make smoke`."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.browser.desk import simple_runs, write_runs
from tests.browser.firefox import launch_firefox
from tests.browser.harness import ROOT, Server, launch_chromium

ESCAPE = "\ue00c"


def run(*command):
    subprocess.run(list(map(str, command)), check=True)


def see_it_draw(server, how):
    with server, sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page(viewport={"width": 1440, "height": 900})
        try:
            page.goto(server.url)
            expect(page.locator(".st-key-stops .point").first).to_be_visible(timeout=60_000)
            page.goto(f"{server.url}/review?reviewer=r1")
            expect(page.get_by_test_id("item")).to_be_visible(timeout=60_000)
        except AssertionError:
            print(server.log.read_text(), file=sys.stderr)
            raise
    assert "Traceback" not in server.log.read_text(), server.log.read_text()
    print(f"The Overview and the desk draw: {how}")


def installed_demo(scratch, name):
    folder = scratch / name
    folder.mkdir()
    server = Server(folder / "home", [scratch / "venv/bin/redraft", "demo", "--no-browser"], cwd=folder)
    server.env["XDG_DATA_HOME"] = str(folder / "data")
    see_it_draw(server, f"redraft demo, installed from {name}")
    assert not server.home.exists(), "the demo wrote to the user's own workspace"


def use_the_desk_in_firefox(scratch):
    with Server(scratch / "reviewed") as server, launch_firefox(scratch / "profile") as firefox:
        server.cli("import", write_runs(scratch / "b.jsonl", simple_runs(3)))
        firefox.goto(f"{server.url}/review?reviewer=r1")
        for run, key in (("r0", "1"), ("r1", "2")):
            firefox.wait_for(f'hook("item")?.dataset.run === "{run}"')
            firefox.press(key)
        firefox.goto(f"{server.url}/review?mode=edit&run=r2")
        firefox.wait_for('hook("final")')
        firefox.press("e")
        firefox.wait_for('desk().shadowRoot.activeElement?.matches("textarea")')
        firefox.press("é", ESCAPE)
        firefox.wait_for('hook("final")?.textContent.includes("é")')
        firefox.press("p")
        firefox.wait_for('hook("item")?.dataset.run !== "r2" && hook("save-state").dataset.pending === "0"')
        rows = [json.loads(line) for line in server.cli("export", "decisions").splitlines()]
        assert [row["action"] for row in rows] == ["accept", "reject", "approve"], rows
        assert rows[-1]["text"].replace("é", "", 1) == "Draft number 2." != rows[-1]["text"]
        assert not firefox.errors, firefox.errors
    print("The desk labels, edits and approves in Firefox")


def main(scratch):
    use_the_desk_in_firefox(scratch)
    pip = [scratch / "venv/bin/python", "-m", "pip", "--quiet", "--disable-pip-version-check"]
    run(sys.executable, "-m", "build", "--wheel", "--outdir", scratch / "dist", ROOT)
    run(sys.executable, "-m", "venv", scratch / "venv")
    run(*pip, "install", "--no-compile", *scratch.glob("dist/*.whl"))
    installed_demo(scratch, "wheel")

    run(*pip, "uninstall", "--yes", "redraft")
    run(*pip, "install", f"git+{ROOT.resolve().as_uri()}")
    installed_demo(scratch, "git")

    server = Server(
        scratch / "home", [sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true"]
    )
    server.cli("import", ROOT / "tests/inputs/awkward_text.jsonl")
    see_it_draw(server, "streamlit run app.py")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
