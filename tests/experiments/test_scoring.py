import pytest

from redraft.analysis.experiment.compare import TaskScores, compare_arms
from redraft.analysis.experiment.measures import ArmOutput, output_of, score_output
from redraft.analysis.experiment.reference_answer import read_expected
from redraft.records import Assessment, Round, Run, SentBack, Source, Stop, Task
from redraft.records.job import BatchSettings
from redraft.rubrics import load_rubric
from services.experiments.arms import build_experiment

RUBRIC = load_rubric("grounded")


def values(draft, meta=None, prompt="What does it cost?", **fields):
    task = Task(prompt=prompt, sources=(Source(text="A ticket costs £20."),))
    return score_output(
        task, read_expected(meta or {}), ArmOutput(Round(number=0, draft=draft, **fields), []), RUBRIC
    )


@pytest.mark.parametrize(
    ("meta", "draft", "met"),
    [
        ({"reference": "4 May"}, "It opens on **4  MAY**.", True),
        ({"reference": "4 May"}, "It opens on 14 May.", False),
        ({"reference": 20}, "It is 20.5 metres.", False),
        ({"reference": 2}, "There are three [2].", False),
        ({"reference": "£1,200"}, "It costs £1200.", True),
        ({"reference": "£20"}, "It costs $20.", False),
        ({"reference": "4 May|May 4"}, "On May 4.", True),
        ({"must_include": ["pool", "sauna"]}, "The pool opens.", False),
        ({"reference": "pool", "must_not_include": "free"}, "The pool is free.", False),
        ({"answerable": "no"}, "I could not find that.", True),
        ({"answerable": False}, "It is free.", False),
    ],
)
def test_a_reference_is_matched_by_whole_words(meta, draft, met):
    assert read_expected(meta).met_by(draft) is met


def test_a_critics_pass_is_no_success():
    found = values("It costs £30.", {"reference": "£20"}, assessment=Assessment(verdict="pass", score=1))
    assert found["success_reference"] is found["success_checks"] is found["groundedness"] is False


def test_what_does_not_apply_is_absent_and_not_a_pass():
    assert not {"success_reference", "citation_validity", "correct_abstention"} & values("It is £20.").keys()
    assert values("It is £20.", prompt="Cite the price.")["citation_validity"] is False
    assert [values(f"It is £20 [{n}].")["citation_validity"] for n in (1, 2)] == [True, False]


def test_an_arm_that_never_answers_is_seen_to_abstain_needlessly():
    refusal = "I could not find that."
    assert values(refusal, {"answerable": False})["correct_abstention"] is True
    assert values(refusal, {"reference": "£20"})["needless_abstention"] is True
    assert values(f"£20. {refusal}", {"reference": "£20"})["needless_abstention"] is False


def test_an_editors_work_is_not_credited_to_the_arm():
    rounds = (
        Round(number=0, draft="Wrong."),
        Round(number=1, draft="Right.", sent_back=SentBack(decision="d", reviewer="ed")),
    )
    assert output_of(Run(id="a", rounds=rounds)).final.draft == "Wrong."
    assert output_of(Run(id="a", rounds=rounds[:1], stop=Stop(reason="model_error"))) is None


def test_gains_that_all_come_from_one_group_are_not_measurable():
    settings = BatchSettings(rubric=RUBRIC, critic="checks")
    experiment = build_experiment("x", {"single": settings, "critique": settings}, [], {})

    def outcome(group):
        old, new = (values(draft, {"reference": "£20"}) for draft in ("It is £30.", "It is £20."))
        trials = [
            TaskScores(str(n), group(n), (), {"single": old, "critique": new if n < 10 else old})
            for n in range(40)
        ]
        return compare_arms(experiment, trials, {}).comparisons[0].full.measures["success_reference"].outcome

    assert outcome(lambda n: None) == "better"
    assert outcome(lambda n: f"source-{n // 10}") == "no_measurable_difference"
