"""Streamlit's widgets, as a test must handle them."""

from contextlib import suppress

from playwright.sync_api import TimeoutError as TimedOut
from playwright.sync_api import expect


def settled(page):
    """A click that lands while the script runs may be undone by its end."""
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def choose(combobox, name, exact=False):
    """A scroll or a rerun closes the list, so it is opened again, as a person would."""
    option = combobox.page.get_by_role("option", name=name, exact=exact)
    for _ in range(6):
        if not option.is_visible():
            combobox.click()
        with suppress(TimedOut):
            option.click(timeout=4_000)
            return
        combobox.page.keyboard.press("Escape")
    raise TimedOut(f"The list never offered {name}.")
