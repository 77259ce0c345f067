import json

import pytest
from pydantic import ValidationError

from redraft import refine
from redraft.models.prompting import task_sections
from redraft.records import Constraints, Task
from redraft.rubrics import load_rubric

SOURCES = ("The ferry carries 200 cars.", "The ferry sails at dawn.")
SCHEMA = {
    "type": "object",
    "properties": {"cars": {"$ref": "#/$defs/count"}, "code": {"pattern": "^(a+)+$"}},
    "required": ["cars"],
    "$defs": {"count": {"type": "integer"}},
}


def house(**constraints):
    return load_rubric("grounded").changed(constraints=constraints, needs_sources=False)


def quotes(found, criterion="constraints"):
    return [each.quote for each in found.findings if each.criterion == criterion]


def test_terms_match_whole_words_whatever_the_capitals(assess):
    found = assess("A Cheap fare, cheaply won.", banned_terms=["cheap"], required_terms=["FARE", "C++"])
    assert (found.verdict, quotes(found)) == ("fail", [None, "Cheap"])
    assert quotes(assess("这是最好的船。", banned_terms=["最好"])) == ["最好"]


def test_house_terms_are_mended_outside_quotations_and_banned_ones_go_to_a_person():
    rubric = house(
        terminology={"e-mail": "email", "github": "GitHub", "Acme": "Acme Ltd"}, banned_terms=["cheap"]
    )
    result = refine(
        draft="E-mail Acme Ltd on Github or GitHub. He wrote “e-mail me”. It is cheap.", rubric=rubric
    )
    assert result.draft == "Email Acme Ltd on GitHub or GitHub. He wrote “e-mail me”. It is cheap."
    assert result.stop_reason == "needs_human"


def test_a_section_needs_a_heading(assess):
    draft = "## Summary\nThe risks are few.\n\n**Next steps:** none."
    [finding] = assess(draft, required_sections=["summary", "Risks", "Next steps"]).findings
    assert "Risks" in finding.problem


def test_chatter_and_repeats_are_minor_unless_banned(assess):
    text = "The ferry carries 200 cars."
    draft = f"Sure! Here is a summary:\n\n{text} {text}\n\nI hope this helps!"
    found = assess(draft, *SOURCES)
    assert (found.verdict, len(found.findings)) == ("pass", 4)
    assert (
        refine(draft=draft, sources=SOURCES, rubric=house(ban_chatter=True, ban_repetition=True)).draft
        == text
    )
    stutter = "It sails at dawn at dawn at dawn today."
    assert refine(draft=stutter, rubric=house(ban_repetition=True)).draft == "It sails at dawn today."


def test_a_schema_fault_has_its_place(assess):
    assert quotes(assess('{"cars": "many"}', json_schema=SCHEMA)) == ['"cars": "many"']
    assert quotes(assess('```json\n{"cars": 2}\n```', json_schema=json.dumps(SCHEMA))) == []
    for draft in ("Two cars.", '{"cars": NaN}', "{}", "[" * 50_000):
        assert assess(draft, json_schema=SCHEMA).verdict == "fail"


@pytest.mark.parametrize(
    "schema", ["{", "[]", {"type": "wide"}, {"items": [{"$ref": "other.json"}]}, {"$ref": "a.json"}]
)
def test_a_schema_that_is_broken_or_refers_outside_itself_is_refused(schema):
    with pytest.raises(ValidationError, match="json_schema"):
        Constraints(json_schema=schema)


def test_a_task_adds_to_its_rubrics_constraints_and_models_are_told():
    rules = Constraints(banned_terms=["cheap"], required_sections=["Risks"], min_words=500)
    task = Task(constraints={"banned_terms": ["free"], "max_words": 50}).under(rules)
    assert task == task.under(rules)
    assert dict(task_sections(task))["constraints"] == (
        "At most 50 words. Never use: cheap; free. Have these headings: Risks."
    )
    part = Constraints().for_a_part().under(rules)
    assert (part.banned_terms, part.required_sections, part.min_words) == (("cheap",), (), None)


@pytest.mark.parametrize(
    ("draft", "faulted"),
    [
        ("It carries 200 cars [1]. It sails at dawn [2].\n\nSources: [1], [2]", []),
        ("It carries 200 cars [1]. It sails at dawn [2].\n\nSources: [1]", ["[2]"]),
        ("It carries 200 cars [1].\n\nSources: 1, 2", ["2"]),
        ("It carries 200 cars.\n\n## References\n[1] The timetable", []),
        ('{"answer": "It carries 200 cars [1].", "citations": [1], "found": true}', []),
        ('{"answer": "It carries 200 cars [1].", "citations": [2]}', ["2", "[1]"]),
        ('{"answer": "It carries 200 cars.", "citations": [7]}', ["7"]),
        ('{"answer": "It carries 200 cars.", "citations": [], "found": true}', ['"found": true']),
        ('{"answer": "I could not find it.", "citations": [], "found": false}', []),
        ("I found that it carries 200 cars.", ["I found that it carries 200 cars."]),
    ],
)
def test_declared_and_inline_citations_agree(assess, draft, faulted):
    found = assess(draft, *SOURCES)
    assert (quotes(found, "citations"), quotes(found, "figures")) == (faulted, [])


def test_an_answer_must_cite_when_asked_unless_it_found_nothing(assess):
    draft = "The ferry carries 200 cars."
    assert assess(draft, *SOURCES, must_cite=True).verdict == "fail"
    assert assess(draft, *SOURCES, prompt="Answer, and cite the source.").verdict == "fail"
    assert assess(draft, *SOURCES, prompt="Do not cite the source.").verdict == "pass"
    assert assess("I could not find the fare.", *SOURCES, must_cite=True).verdict == "pass"
