import re

import pytest

from redraft.errors import RedraftError
from redraft.rubrics import load_rubric, parse_rubric, shipped_rubrics
from tests.conftest import ROOT

CRITERION = '[[criteria]]\nname = "tone"\nquestion = "Is it polite?"\n'
SMALLEST = f'name = "house"\n{CRITERION}'


def test_six_rubrics_ship_and_each_waits_for_a_person():
    names = ["grounded", "abstract", "code", "editorial", "product-copy", "support-answer"]
    assert shipped_rubrics() == names
    assert [(each.name, each.release) for each in map(load_rubric, names)] == [
        (name, "human_approval") for name in names
    ]


def test_the_version_follows_the_content_and_not_the_layout():
    texts = [SMALLEST, f"# Ours.\n\n{SMALLEST}weight = 1\n", f"{SMALLEST}weight = 2\n"]
    same, also_same, other = (parse_rubric(text, "house.toml").version for text in texts)
    assert same == also_same != other


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('name = "house"', "criteria: Field required"),
        (f"{SMALLEST}weight = 0", "criteria[0].weight"),
        (f"{SMALLEST}weight = nan", "criteria[0].weight"),
        (f"{SMALLEST}{CRITERION}", "criteria[1].name: tone is used twice"),
        (f"{SMALLEST}[limits]\nmax_revision = 2", "limits.max_revision"),
        (f"{SMALLEST}[limits]\nmax_revisions = 100", "limits.max_revisions"),
        (f'{SMALLEST}[scope]\nedits = "word"', "scope.edits"),
        (f'{SMALLEST}[models]\npoet = "big"', "models.poet"),
        (f'outside_checks = ["tests"]\n{SMALLEST}', "outside_checks[0]: no criterion is named tests"),
        (f'outside_checks = [{{command = ["ls"]}}]\n{SMALLEST}', "outside_checks[0]: Input should be"),
        (f"{SMALLEST}[verification]", "verification.criterion: no criterion is named support"),
        (
            f'outside_checks = ["tone"]\n{SMALLEST}[verification]\ncriterion = "tone"',
            "outside_checks[0] already answers tone",
        ),
        (f'{SMALLEST}[panel]\nmembers = [{{name = "a"}}, {{name = "a"}}]', "panel: two members are named a"),
        (
            f'{SMALLEST}[panel]\nquorum = 3\nmembers = [{{name = "a"}}, {{name = "b"}}]',
            "panel: a quorum of 3",
        ),
        (f"{SMALLEST}[gate]\nrepeats = 0", "gate.repeats"),
        (f'checks = ["figures"]\n{SMALLEST}', "checks[0]: no criterion is named figures"),
        (f'checks = ["tone"]\n{SMALLEST}', "checks[0]: tone is not a check"),
        ("name = \n", "line 1"),
    ],
)
def test_an_error_names_the_file_and_the_field(text, named):
    with pytest.raises(RedraftError, match=rf"house\.toml.*{re.escape(named)}"):
        parse_rubric(text, "house.toml")


def test_a_file_saved_with_a_byte_order_mark_loads(tmp_path):
    (tmp_path / "house.toml").write_text(SMALLEST, encoding="utf-8-sig")
    assert load_rubric(tmp_path / "house.toml").name == "house"


def test_a_missing_rubric_lists_those_that_ship():
    with pytest.raises(RedraftError, match="one of: grounded, abstract"):
        load_rubric("groundd")


def test_changed_limits_are_validated_and_change_the_version():
    rubric = load_rubric("grounded")
    changed = rubric.with_limits(max_revisions=0)
    assert (changed.limits.max_revisions, changed.version != rubric.version) == (0, True)
    with pytest.raises(ValueError, match=r"limits\.patience"):
        rubric.with_limits(patience=0)


def test_the_example_in_the_manual_is_valid():
    example = re.search(r"```toml\n(.*?)```", (ROOT / "docs/rubrics.md").read_text("utf-8"), re.DOTALL)
    assert parse_rubric(example[1], "the manual").name == "house"
