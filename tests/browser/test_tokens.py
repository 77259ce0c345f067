import requests
from playwright.sync_api import expect

from tests.browser.widgets import settled


def test_a_token_from_settings_feeds_the_desk_until_it_is_revoked(page, server):
    page.goto(f"{server.url}/settings")
    page.get_by_label("Token name").fill("**nightly**")
    page.get_by_role("button", name="Create token").dblclick()
    secret = page.locator("code", has_text="redraft_").inner_text()

    settled(page)
    expect(page.get_by_text("That did not work")).to_have_count(0)
    expect(page.get_by_text(secret)).to_be_visible()

    def post():
        auth = {"Authorization": f"Bearer {secret}"}
        return requests.post(
            f"{server.url}/api/runs?batch=sent", json={"draft": "A sent draft."}, headers=auth
        )

    assert post().status_code == 200
    page.goto(f"{server.url}/review?batch=sent")
    expect(page.get_by_test_id("draft")).to_have_text("A sent draft.")

    page.goto(f"{server.url}/settings")
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_text(secret)).to_have_count(0)
    page.get_by_role("button", name="Revoke for good").click()
    expect(page.get_by_text("nightly")).to_have_count(0)
    assert post().status_code == 401
