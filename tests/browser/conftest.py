import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.desk import Desk
from tests.browser.harness import launch_chromium
from tests.warm import WarmServer

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright, brief=True)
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
def new_server(home):
    """The server to start. A file of tests can put another in its place."""
    return WarmServer(home)


@pytest.fixture
def server(browser, new_server):
    """A running server on the test's empty workspace. `server.cli("import", path)` fills it."""
    with new_server:
        yield new_server
        # First, since a page that is still loading a script would report the server's end as an error.
        for context in browser.contexts:
            context.close()
    assert "Traceback" not in new_server.log.read_text()


@pytest.fixture
def colleague(browser, server):
    """The desk in a second browser, which shares nothing with the first and knows no name."""
    context = browser.new_context(viewport={"width": 1440, "height": 900})
    yield Desk(context.new_page(), server)
    context.close()


@pytest.fixture
def desk(page, server):
    return Desk(page, server)
