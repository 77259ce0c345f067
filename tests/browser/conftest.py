import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.desk import Desk
from tests.browser.harness import Server, launch_chromium

expect.set_options(timeout=30_000)


def pytest_itemcollected(item):
    """Streamlit redraws under a click now and then. The desk draws itself, so its tests get no second try."""
    if not item.path.name.startswith("test_desk_"):
        item.add_marker(pytest.mark.flaky(reruns=2, only_rerun=["TimeoutError", "Locator expected"]))


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """A browser whose person has given their name. An uncaught error in its scripts fails the test."""
    context = browser.new_context(viewport={"width": 1440, "height": 900})
    context.add_cookies([{"name": "redraft_name", "value": "r1", "url": "http://127.0.0.1"}])
    errors = []
    context.on("weberror", lambda error: errors.append(error.error))
    yield context.new_page()
    context.close()
    assert not errors


@pytest.fixture
def server(home):
    """A cold server on the test's empty workspace. `server.cli("import", path)` fills it."""
    with Server(home) as server:
        yield server
    assert "Traceback" not in server.log.read_text()


@pytest.fixture
def colleague(browser, server):
    """The desk in a second browser, which shares nothing with the first and knows no name."""
    context = browser.new_context(viewport={"width": 1440, "height": 900})
    yield Desk(context.new_page(), server)
    context.close()


@pytest.fixture
def desk(page, server):
    return Desk(page, server)
