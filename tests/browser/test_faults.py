import os
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.desk import simple_runs
from tests.browser.widgets import choose


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit a running process")
def test_a_failed_save_says_so_and_arrives_once_there_is_room(desk, page, server):
    import resource

    desk.load(simple_runs(3)).open()
    before = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (10, before[1]))
    desk.open(reviewer="new").press("1").pending(1)
    expect(page.get_by_text("Could not save to the workspace")).to_be_visible()
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, before)
    assert desk.decisions("run", "reviewer") == [("r0", "new")]
    expect(page.get_by_text("Could not save to the workspace")).to_have_count(0)


def test_damage_is_said_on_screen_and_the_batch_can_be_deleted(desk, page, server):
    desk.load(simple_runs(3)).load(simple_runs(2), "other").open().press("1").pending(0)
    (path,) = server.home.glob("batches/b-*/decisions/000001.json")
    os.truncate(path, 30)
    desk.open().shows("r0")
    expect(page.get_by_test_id("damage")).to_contain_text("Its decisions are left out")

    page.goto(f"{server.url}/data")
    expect(page.get_by_role("alert").filter(has_text="Its decisions are left out")).to_be_visible()
    expect(page.get_by_role("link", name="other")).to_be_visible()
    page.get_by_text("Delete a batch").click()
    choose(page.get_by_role("combobox", name="Batch to delete"), "b", exact=True)
    page.get_by_role("button", name="Delete for good").click()
    expect(page.get_by_text("that is not the batch's name")).to_be_visible()
    page.get_by_label("Type the batch's name to confirm").fill("b")
    page.get_by_role("button", name="Delete for good").click()
    expect(page.get_by_text("Deleted", exact=True)).to_be_visible()
    expect(page.get_by_text("Its decisions are left out")).to_have_count(0)
    assert [each.name[:5] for each in server.home.glob("batches/*")] == ["other"]
