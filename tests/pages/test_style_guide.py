import json
import re

from redraft.rubrics import parse_rubric, rubric_toml
from services.batch_settings import stored_settings
from services.rubrics import versions
from services.workspace import current
from tests.exchange.documents import word_file
from tests.pages.driving import Page
from tests.stub_server import StubServer, play_roles

RULES = ["Never say synergy.", "Write email, not e-mail.", "Keep sentences within 25 words."]
PROPOSED = {
    "banned_terms": [
        {"rule": RULES[0], "term": "synergy"},
        {"rule": RULES[0], "term": "leverage"},
        {"rule": "Never say wall.", "term": "wall"},
    ],
    "house_terms": [{"rule": RULES[1], "avoid": "e-mail", "use": "email"}],
    "limits": [
        {"rule": RULES[2], "limit": "max_sentence_words", "value": 25},
        {"rule": RULES[2], "limit": "max_words", "value": 500},
    ],
}


def script(seen):
    return play_roles(seen) if seen.role else json.dumps(PROPOSED)


def with_guide(page, tmp_path):
    (path := tmp_path / "house.docx").write_bytes(word_file(*RULES))
    return page.upload("A style guide", path)


def test_only_proposals_that_the_guide_bears_out_and_a_person_ticks_are_checked(tmp_path, monkeypatch):
    with StubServer(script) as stub:
        stub.configure(monkeypatch)
        page = with_guide(Page("rubrics"), tmp_path).click("Propose checks")
    offered = [
        re.sub("[\\\\\u2060]", "", each.label)
        for each in page.app.checkbox
        if each.key.startswith("proposed")
    ]
    assert offered == ["Never “synergy”", "“email”, not “e-mail”", "At most 25 words in a sentence"]
    page.click("Never").click("At most 25").set("Banned terms", "going forward").click("Save as a candidate")
    (saved,) = (each.rubric for each in versions.read_history(current(), "grounded").candidates)
    assert saved.constraints.plain() == {
        "max_sentence_words": 25,
        "banned_terms": ["going forward", "synergy"],
    }
    assert (saved.style_guide.text, saved.criteria[-1].name) == ("\n".join(RULES), "style")
    assert parse_rubric(rubric_toml(saved), "again") == saved


def test_a_guide_goes_with_a_batch(tmp_path):
    with_guide(Page("new_run"), tmp_path).set("Draft", "The wall is up.").click("Start the run")
    (batch,) = current().batches()
    assert stored_settings(batch).rubric.style_guide.name == "house.docx"


def test_a_guide_that_cannot_be_read_starts_nothing(tmp_path):
    (path := tmp_path / "house.docx").write_bytes(b"PK")
    page = (
        Page("new_run").upload("A style guide", path).set("Draft", "The wall is up.").click("Start the run")
    )
    assert "house.docx is damaged" in page.text and not current().batches()


def test_a_constraint_brings_its_check_and_an_untouched_form_changes_nothing():
    page = Page("rubrics", rubric="code").click("Save as a candidate")
    assert not versions.read_history(current(), "code").candidates
    page.set("Banned terms", "eval").click("Save as a candidate")
    (saved,) = (each.rubric for each in versions.read_history(current(), "code").candidates)
    assert (saved.checks, saved.constraints.banned_terms) == (("constraints",), ("eval",))
