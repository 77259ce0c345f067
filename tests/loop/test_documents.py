"""What the loop does for a draft that came in a file, and under a style guide."""

import pytest

from redraft.checks import CHECKS
from redraft.loop import build_roles
from redraft.loop.line_ends import restore_line_ends
from redraft.models import ScriptedModel
from redraft.records import Constraints, Source, Task
from redraft.records.rubric import StyleGuide
from tests.loop.driving import RUBRIC, TASK, finish, served_roles
from tests.stub_server import StubServer, finding, report


def test_the_writer_the_critic_and_the_reviser_all_get_the_style_guide():
    rubric = RUBRIC.with_style_guide(StyleGuide(text="No hype."))
    with StubServer() as stub:
        finish(served_roles(stub, rubric), rubric)
    guides = {each.role: each.section("style guide") for each in stub.requests}
    assert guides == dict.fromkeys(("writer", "critic", "reviser"), "No hype.")


def test_the_rules_leave_a_models_replacement_to_a_person():
    model = ScriptedModel([report(finding("thrilled", replacement="pleased"))])
    roles = build_roles(RUBRIC, "model", {"critic": model})
    (only,) = finish(roles, draft="The wall cost £20 million. Locals are thrilled.").rounds
    assert only.assessment.findings[0].replacement == "pleased"


def test_the_checks_for_prose_leave_code_alone():
    code = "cost = 30  # The wall cost £30 million.\n" + "print('It is all done now, at last.')\n" * 2
    task = Task(sources=TASK.sources, format="code", constraints=Constraints(terminology={"print": "show"}))
    assert [
        each.draft for each in finish(build_roles(RUBRIC, "checks", {}), task=task, draft=code).rounds
    ] == [code]


@pytest.mark.parametrize(
    ("old", "new", "format_", "restored"),
    [
        ("a = 1\r\nb = 2\r\n", "a = 1\nb = 3", "code", "a = 1\r\nb = 3\r\n"),
        (
            "One.\nTwo.\nSix.\n\nA note.",
            "One.\n\nTen.\n\nSix.\n\nA note.",
            "plain",
            "One.\nTen.\nSix.\n\nA note.",
        ),
        ("One.\n\nTwo.", "One.\n\nTen.", "plain", "One.\n\nTen."),
        ("# A\nOne.\n", "# A\n\nTen.", "markdown", "# A\n\nTen.\n"),
        ("One.\n", "Ten.", None, "Ten."),
    ],
)
def test_a_revision_keeps_the_files_line_ends(old, new, format_, restored):
    assert restore_line_ends(old, new, format_) == restored


def test_a_title_and_a_sentence_are_counted_without_their_marks():
    draft = "# The **new** wall\n\nIt is [very long](https://example.org/a) indeed. It is short.\n"

    def faulted(**limits):
        task = Task(sources=(Source(text="A wall."),), constraints=Constraints(**limits))
        return [each.problem for each in CHECKS["constraints"](task, draft)]

    assert faulted(max_title_characters=12, max_sentence_words=5) == []
    assert faulted(max_title_characters=11, max_sentence_words=4) == [
        "The title has 12 characters; the limit is 11.",
        "This sentence has 5 words; the limit is 4.",
    ]
