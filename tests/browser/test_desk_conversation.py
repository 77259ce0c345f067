from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.importing.logs import ANSWER, ASKED, CHATS, RESULT

RULES = "Be kind. " * 80 + "Never say <b>done</b> unless it is."
MESSAGES = [{"role": "system", "content": RULES}, *CHATS["chat completions"]["messages"]]


def test_every_mode_shows_the_turns_and_tools_and_a_blind_one_nothing_of_the_critic(desk):
    rounds = [
        {"draft": "Sorted.", "verdict": "fail"},
        {"draft": ANSWER, "verdict": "pass", "critique": "Polite."},
    ]
    desk.load([{"id": "a", "context": MESSAGES[:-1], "task": ASKED, "rounds": rounds, "channel": "phone"}])
    for reviewer, mode in enumerate(("audit", "compare", "edit", "label")):
        with desk.page.expect_response(lambda each: each.url.endswith("/desk/items")) as answer:
            desk.page.goto(f"{desk.server.url}/review?batch=b&mode={mode}&reviewer=r{reviewer}")
        waiting = desk.page.get_by_test_id("audit-waiting")
        waiting.or_(desk.item).wait_for()
        context = desk.press(*["o"] * waiting.count()).painted().page.get_by_test_id("context")
        expect(context.get_by_role("listitem")).to_contain_text(
            ["Instructions", "order", "Monday", ASKED, 'refund{"order": 7}', RESULT]
        )
        expect(context.get_by_text(RESULT)).to_be_in_viewport()
        assert reviewer > 1 or not any(each in answer.value.text() for each in ("Polite.", "phone"))
    expect(context.get_by_text(RULES)).to_be_hidden()
    context.get_by_text("characters").click()
    expect(context.get_by_text(RULES)).to_be_visible()
    desk.item.get_by_text("About this run").click()
    expect(desk.item.get_by_text("phone")).to_be_visible()
    assert not Axe().run(desk.page, context="[data-testid=stMain]").response["violations"]


def test_a_redraw_while_a_button_is_held_does_not_swallow_its_click(desk, colleague):
    desk.load([{"id": "a", "draft": "A draft."}]).open().press(";").type("First.").press("Enter").pending(0)
    desk.page.get_by_role("button", name="Resolve").hover()
    with desk.page.expect_response(
        lambda each: each.url.endswith("/desk/items") and "Second." in each.text()
    ):
        desk.page.mouse.down()
        colleague.open(reviewer="r2").press(";").type("Second.").press("Enter").pending(0)
    desk.painted().page.mouse.up()
    expect(desk.page.get_by_test_id("resolved")).to_contain_text("1 resolved comment")
    expect(desk.page.get_by_test_id("comments")).to_contain_text("Second.")
