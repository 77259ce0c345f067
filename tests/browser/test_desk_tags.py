from playwright.sync_api import expect

from tests.browser.desk import simple_runs


def test_a_tag_takes_two_keys_reaches_a_colleague_and_outlasts_a_reload(desk, colleague):
    desk.load(simple_runs(4)).server.cli("tag", "add", "Too long", "Over the limit.")
    desk.server.cli("tag", "instruct", "Be <b>strict</b>.", "--batch", "b")
    page = desk.open(mode="audit").page
    expect(page.get_by_role("note", name="Instructions")).to_contain_text("Be <b>strict</b>.")
    desk.press("#", "1", "#").type("Wrong 2nd date").press("Enter")
    page.reload()
    expect(desk.painted().page.get_by_test_id("tags")).to_have_text("Too longWrong 2nd date")
    desk.press("f", "g")
    assert sorted(desk.decisions("verdict", "blind", "tags")) == [
        ("fail", True, ["Too long", "Wrong 2nd date"]),
        ("pass", True, []),
    ]

    colleague.page.goto(f"{desk.server.url}/review?batch=b&mode=label&reviewer=r2")
    colleague.page.get_by_test_id("audit-waiting").wait_for()
    colleague.press("o").painted().press("1", "ArrowLeft", "#")
    expect(colleague.page.get_by_role("dialog")).to_contain_text("Over the limit.")
    colleague.press("2")
    assert ("r2", "accept", ["Wrong 2nd date"]) in colleague.decisions("reviewer", "action", "tags")
