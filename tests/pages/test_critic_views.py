from services.critics import running
from services.workspace import current
from tests.pages.driving import Page
from tests.services.test_critics import BETTER, PROMPT, released, run, scored, script
from tests.stub_server import StubServer


def test_labels_lead_to_a_better_critic_and_to_drafts_that_skip(tmp_path, monkeypatch):
    (file := tmp_path / "b.jsonl").write_text(scored(range(160), True) + scored(range(160, 180), False))
    run("import", file)
    page = Page("critic", view="where")
    assert "it passed 48 that reviewers failed" in page.text and "Out of date (0)." in page.text
    page.set("Change a tag", "stale").set("Its name", "Old").click("Save the tag")
    assert "The commonest tag is “Old”" in page.text
    with StubServer(script(BETTER)) as stub:
        stub.configure(monkeypatch)
        page = Page("critic", view="improve")
        assert "does not have the prompt" in page.text
        assert "model calls" in page.set("The prompt to start from", PROMPT).text and not stub.requests
        page.click("Improve it")
        assert running.wait(current(), "b", 60) and "Recommended" in page.run().text
        page = (
            Page("critic", view="compare")
            .set("Name of the critic", "mine")
            .set("Prompt", PROMPT)
            .click("Judge 180")
        )
        assert (
            running.wait(current(), "b", 60)
            and "cannot tell “mine” from “lax”" in page.run().set("Compare it with", "mine").text
        )
    assert (
        "“lax improved” agrees with reviewers more often" in page.set("Compare it with", "lax improved").text
    )
    page = Page("critic", view="triage")
    assert "With these 160 labels" in page.text and not released()
    assert "Release is on" in page.click("Release them").text and len(released()) >= 14
    assert "stopped it" in page.click("Stop releasing").text
