"""Starts Redraft in each way that the README offers, and sees it draw. Run it with `make smoke`."""

import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.browser.harness import ROOT, Server, launch_chromium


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


def main(scratch):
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
