import json

from playwright.sync_api import expect

from tests.browser.test_desk_edit import DRAFT, run
from tests.exchange.documents import comments


def comment(desk, column, words, text):
    desk.select(column, words).press(";").type(text).press("Enter").pending(0)


def test_two_people_comment_reply_and_resolve_with_no_verdict(desk, colleague):
    desk.load([run("a")]).open(mode="edit")
    margin = colleague.open(reviewer="r2").page.get_by_test_id("comments")
    comment(desk, "final", "Locals", "Who said <b>so</b>?")
    comment(desk, "draft", "The grant", "Which grant?")
    expect(margin.get_by_role("listitem")).to_contain_text(["Who said <b>so</b>?", "Which grant?"])
    expect(colleague.draft.locator("mark.commented")).to_have_text(["Locals", "The grant"])

    margin.get_by_role("button", name="Reply").first.click()
    colleague.type("The mayor.").press("Enter")
    colleague.page.wait_for_timeout(250)  # Any sooner would be a double click.
    margin.get_by_role("button", name="Resolve").last.dblclick()
    expect(desk.page.get_by_test_id("resolved")).to_contain_text("1 resolved comment")
    desk.page.reload()
    expect(desk.painted().page.get_by_test_id("comments").get_by_role("listitem")).to_have_count(1)

    said = comments(desk.download("Tracked")[1], accept=True)
    assert [each for each in said if each[0] != "Critic"] == [
        ("r1", "Who said <b>so</b>?", "Locals"),
        ("r2", "The mayor.", "Locals"),
    ]
    expect(desk.page.get_by_text("0 decided")).to_be_visible()
    desk.press("b", "Enter")
    assert ("send_back", "On “Locals”: Who said <b>so</b>?\nReply: The mayor.") in desk.decisions(
        "action", "note"
    )


def test_a_comment_can_be_removed_by_its_author_and_outlasts_a_lost_server(desk):
    page = desk.load([run("a"), run("b")]).open().go_offline("b").page
    desk.press(";").type("On all of it.").press("Enter")
    expect(desk.save_state).to_have_text("Saving…")
    desk.server.start()
    expect(desk.save_state).to_have_text("✓ Saved")
    page.reload()
    page.get_by_test_id("comments").get_by_role("button", name="Remove").click()
    expect(page.get_by_test_id("comments")).to_have_count(0)
    expect(desk.save_state).to_have_text("✓ Saved")
    (stored,) = (json.loads(line) for line in desk.server.cli("export", "runs").splitlines()[:1])
    assert [each["action"] for each in stored["rounds"][0]["history"]] == ["comment", "undo"]


def test_a_blind_mode_is_sent_no_comment_and_takes_none(desk, colleague):
    desk.load([run("a", DRAFT, DRAFT) | {"stop_reason": "passed"}]).open(mode="edit")
    comment(desk, "draft", "Locals", "Plainly wrong.")
    expect(desk.save_state).to_have_text("✓ Saved")
    with colleague.page.expect_response("**/desk/items") as answer:
        colleague.open(mode="audit", reviewer="r2")
    assert "Plainly" not in answer.value.text()
    colleague.select("draft", "Locals").press(";")
    expect(colleague.page.get_by_role("dialog")).to_have_count(0)
    expect(colleague.draft.locator("mark")).to_have_count(0)
