"""Makes sure that there is a Chromium for the browser tests, which never skip."""

import os
import shutil
import subprocess
import sys

from playwright.sync_api import Error, sync_playwright

from tests.browser.harness import launch_chromium


def chromium_starts():
    with sync_playwright() as playwright:
        try:
            launch_chromium(playwright).close()
        except Error:
            return False
    return True


def from_playwright():
    command = [sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"]
    subprocess.run(command, check=False)


def from_apt():
    if shutil.which("apt-get"):
        apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet", "--yes"]
        if os.geteuid() != 0:
            apt.insert(0, "sudo")
        subprocess.run([*apt, "update"], check=False)
        subprocess.run(
            [*apt, "install", "--no-install-recommends", "chromium-headless-shell", "fonts-liberation"],
            check=False,
        )


def main():
    if chromium_starts():
        return
    for install in (from_playwright, from_apt):
        install()
        if chromium_starts():
            return
    sys.exit("Could not install Chromium. Install it yourself, and set REDRAFT_CHROMIUM to its path.")


if __name__ == "__main__":
    main()
