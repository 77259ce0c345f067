"""Scores as criteria, and columns that must not be guessed."""

import io

import openpyxl
import pytest

from redraft.analysis.run_filters import ListedRun, RunFilters
from redraft.analysis.slices import divide, list_fields
from redraft.errors import RedraftError
from redraft.exchange.importing.mapping import from_flags
from redraft.exchange.importing.reader import Options
from services.analysis.slices import get_slices
from services.importing.imports import import_file
from storage.workspace import Workspace
from tests.exchange.test_training import cli
from tests.importing.reading import entries, lines, read, refusal, story


def criteria(run):
    judged = run.rounds[0].assessment
    return [(each.criterion, each.score, each.scale) for each in judged.criteria] if judged else []


def store(home, content, name="a.csv", *pairs):
    options = Options(from_flags(pairs, (), (), None))
    return import_file(Workspace(home), io.BytesIO(content.encode()), name, "b", options)


def test_a_scale_is_settled_by_the_whole_file_and_never_guessed():
    content = "draft,fluency,tone_score,Clarity (0-10)\nA,1,0.5,5\nB,4,,10"
    first, _ = read(content, on_note=(notes := []).append)
    assert criteria(first) == [("tone_score", 0.5, (0, 1)), ("Clarity (0-10)", 0.5, (0, 10))]
    assert first.meta["fluency"] == "1" and "--scale fluency=1-5" in str(notes)
    for scale in ("fluency=1-5", "1-5"):
        assert [criteria(each)[0] for each in read(content, scale=scale)] == [
            ("fluency", 0, (1, 5)),
            ("fluency", 0.75, (1, 5)),
        ]


@pytest.mark.parametrize("nest", [dict, lambda row: {"rounds": [row]}])
def test_a_scores_object_gives_criteria_and_one_can_be_the_score(nest):
    content = lines(
        nest({"draft": "A", "scores": {"tone": 0.2, "facts": {"score": "4/5", "reason": "Sound."}}})
    )
    assert criteria(read(content)[0]) == [("tone", 0.2, (0, 1)), ("facts", 0.8, (0, 5))]
    assert read(content)[0].rounds[0].assessment.score is None
    if nest is dict:
        assert story(read(content, pairs=["score=facts"])[0]) == [(0, "A", "Sound.", None, 0.8)]


def test_success_is_the_verdict_only_if_nothing_else_could_be():
    assert "--map verdict=label" in refusal("draft,success,label\nA,true,FAIL")
    assert story(read("draft,success,passed\nA,true,false")[0]) == [(0, "A", None, "fail")]
    assert story(read("draft,success\nA,true")[0]) == [(0, "A", None, "pass")]


@pytest.mark.parametrize("ids", [("id,", "1,"), ("", "")])
def test_a_row_for_each_rater_is_one_run(ids):
    rows = [f"{ids[1]}A,pass,news,{each}" for each in ("r1,good,4.5,Fine.", "r2,bad,6,Dull.")]
    (entry,) = entries(
        "\n".join([f"{ids[0]}draft,verdict,desk,annotator,human_verdict,lead_time,comment", *rows])
    )
    assert [(each.reviewer, each.verdict, each.note, each.meta) for each in entry.decisions] == [
        ("r1", "pass", "Fine.", {"lead_time": "4.5"}),
        ("r2", "fail", "Dull.", {"lead_time": "6"}),
    ]
    assert (entry.run.meta, story(entry.run)) == ({"desk": "news"}, [(0, "A", None, "pass")])


@pytest.mark.parametrize(
    "cell", ["['One, two.', \"It's 3.\"]", "['One, two.'\n \"It's 3.\"]", '["One, two.", "It\'s 3."]']
)
def test_a_list_is_a_list_as_python_numpy_or_json_prints_it(cell):
    quoted = cell.replace('"', '""')
    assert [each.text for each in read(f'draft,contexts\nA,"{quoted}"')[0].task.sources] == [
        "One, two.",
        "It's 3.",
    ]


def test_batch_and_critic_are_named_when_used_and_left_when_they_hold_something_else():
    (entry,) = entries("Draft,Batch,Critic\nA,2,The date is wrong.", on_note=(notes := []).append)
    assert (entry.batch, entry.run.critic) == (None, None) and "map critique to it" in str(notes)
    (entry,) = entries("Draft,Batch,Critic\nA,March,judge v2", on_note=(notes := []).append)
    assert (entry.batch, entry.run.critic) == (
        "March",
        "judge v2",
    ) and "critic from Critic; batch from Batch" in notes[0]


def test_an_instruction_and_its_input_are_the_task():
    rows = [
        {"instruction": "Sum up.", "input": each, "output": "A", "retrieval_context": ["S"]}
        for each in ("It rained.", "")
    ]
    assert [(each.task.prompt, len(each.task.sources)) for each in read(lines(*rows))] == [
        ("Sum up.\n\nIt rained.", 1),
        ("Sum up.", 1),
    ]


@pytest.mark.parametrize("named", [{}, {"id": "a"}])
def test_rows_that_differ_only_in_order_are_one_run_and_that_is_said(home, named):
    content = lines(named | {"draft": "A", "x": 1, "y": 2}, named | {"y": 2, "x": 1, "draft": "A"})
    assert store(home, content, "a.jsonl").runs == 1
    read(content, on_note=(notes := []).append)
    assert "Merged 1 row" in notes[-1]


def test_a_corrected_mapping_does_not_double_a_files_runs(home):
    content = "ask,draft\nT,A\nU,B"
    assert (store(home, content).runs, store(home, content).runs) == (2, 0)
    with pytest.raises(RedraftError, match="another mapping"):
        store(home, content, "a.csv", "task=ask")


def test_a_workbook_is_read_as_it_looks():
    book = openpyxl.Workbook()
    for row in (["task", "draft", "source", "critique"], ["T", "One_x000B_two", 1234.5, "=A1"], [None, "B"]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.active["C2"].number_format = '"£"#,##0.00'
    book.save(made := io.BytesIO())
    first, second = read(made.getvalue(), "a.xlsx", on_note=(notes := []).append)
    assert (first.rounds[0].draft, first.task.sources[0].text, second.task.prompt) == (
        "One\ntwo",
        "£1,234.50",
        "T",
    )
    assert "1 formula, first in D2, had no saved value" in notes[0]


def test_a_workbook_of_decisions_has_each_task_and_draft(home, tmp_path):
    store(home, "task,draft,human_verdict\nT,=A,pass")
    cli("export", "decisions", "-o", str(tmp_path / "d.xlsx"))
    header, row = openpyxl.load_workbook(tmp_path / "d.xlsx").active.values
    assert (header[-2:], row[-2:]) == (("task", "draft"), ("T", "=A"))


def test_fields_and_weeks_divide_runs_and_each_slice_filters_to_just_its_own(home):
    rows = [
        f"D{at},{'pass' if at % 2 else 'fail'},pass,{'ab'[at % 2]},{at * 1.5},2026-05-{at + 1:02},same"
        for at in range(16)
    ]
    store(
        home,
        "\n".join(["draft,verdict,human_verdict,model,latency,date,team", *rows, "Z,,,,,03/04/2026,same"]),
    )
    runs = list((workspace := Workspace(home)).batch("b").runs.values())
    assert list_fields(runs) == ["model", "latency", "date", "week"]
    assert list(divide(runs, "week")) == ["2026-04-27", "2026-05-04", "2026-05-11", "(none)"]
    for field in ("model", "latency", "week"):
        for value, own in divide(runs, field).items():
            assert [
                each for each in runs if RunFilters(field=field, value=value).admit(ListedRun(each, None))
            ] == own
    found = [
        (each.value, each.passed.value, each.agreement.value)
        for each in get_slices(workspace, "b", "model")[0]
    ]
    assert found == [("a", 0, 0), ("b", 1, 1), ("(none)", None, None)]
