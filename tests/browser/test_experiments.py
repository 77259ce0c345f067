import pytest
from playwright.sync_api import expect

from tests.browser.widgets import choose, settled
from tests.experiments import quiz
from tests.stub_server import StubServer
from tests.warm import WarmServer


@pytest.fixture
def stub():
    with StubServer(quiz.play) as stub:
        yield stub


@pytest.fixture
def new_server(home, stub):
    server = WarmServer(home)
    server.env |= stub.environment
    return server


def test_an_experiment_is_priced_confirmed_and_compared(stub, server, page, tmp_path):
    tag = "![x](y) *odd*"
    rows = [row | {"meta": row["meta"] | {"tags": [tag] * (n % 2)}} for n, row in enumerate(quiz.rows())]
    page.goto(f"{server.url}/experiments")
    page.locator("input[type=file]").set_input_files(quiz.write(tmp_path / "quiz.jsonl", rows))
    expect(page.get_by_text("Left out: Stronger model.")).to_be_visible()
    page.get_by_label("The stronger model's name").fill("big")
    page.keyboard.press("Enter")
    accept = page.get_by_role("button", name="Accept the estimate and run 7 arms")
    expect(accept).to_be_visible()
    expect(page.get_by_text("The cost is unknown")).to_be_visible()
    assert not stub.requests

    accept.click()
    expect(page.get_by_text("“Critique and revise” succeeds more often than")).to_be_visible()
    expect(page.get_by_text("No measurable gain from “Improve this”")).to_be_visible()
    calls = len(stub.requests)

    choose(page.get_by_role("combobox", name="Subset, beside the full set"), f"tag {tag}")
    expect(page.get_by_text("All 12 tasks")).to_have_count(6)
    expect(page.get_by_text("6 tasks")).to_have_count(6)
    expect(page.locator("img[src=y]")).to_have_count(0)

    settled(page)
    page.get_by_text("Every measure").first.click()
    # By key, since the link moves while its section opens.
    page.get_by_role("link", name="Read “Improve this”").press("Enter")
    expect(page.get_by_test_id("draft")).to_contain_text("A ticket costs")
    assert len(stub.requests) == calls
