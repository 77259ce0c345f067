import random

import pytest

from redraft.analysis.overview import diagnosis_text
from redraft.analysis.overview.diagnosis import diagnose
from redraft.analysis.plan_steps import without_steps
from redraft.analysis.statistics.intervals import group_of, mean, rate
from redraft.analysis.statistics.series import groups_of, mean_by, rate_by
from redraft.records import Assessment, Call, Execution, Round, Run, Stop
from redraft.records.cost import Cost
from redraft.records.facts import Usage
from redraft.records.run import Setup, StepOf
from services.demo.samples import build_sample_batches
from storage import run_parts
from tests.analysis.builders import draft, facts, run, said


def judged(number, verdict, score, figures, **more):
    return draft(
        number, verdict, score, criteria=(("figures", figures, None),), blocking=("figures",), **more
    )


RUNS = [
    run(
        "mended",
        judged(0, "fail", 0.4, "fail"),
        judged(
            1,
            "fail",
            0.3,
            "fail",
            kept=False,
            targets=(2, 1),
            change_ratio=0.1,
            usage=Usage(2, 1, 9, Cost.of(0.25)),
        ),
        judged(2, "pass", 0.8, "pass", targets=(2, 2), change_ratio=0.3, usage=Usage(2, 1, 9, Cost.of(0.5))),
        usage=Usage(5, 4, 300, Cost.of(1)),
    ),
    run(
        "broken",
        judged(0, "fail", 0.6, "pass"),
        judged(1, "fail", 0.7, "fail", kept=False, regression=True, usage=Usage(2, 1, 9, Cost.of(0.25))),
        usage=Usage(3, 2, 200, Cost.of(0.5)),
    ),
    run("fine", draft(0, "pass", 0.8), usage=Usage(1, 0, 100, Cost.of(0.5))),
    run("unsure", draft(0, "unknown"), usage=Usage()),
    run("waiting", stop=None),
]


def test_each_role_is_counted_with_its_unknowns():
    writer, reviser, loop, _ = diagnose(facts(RUNS))
    assert writer.passes[:3] == (1, 3, 2)
    assert writer.score[:3] == (pytest.approx(0.6), 3, 2)
    assert (reviser.followed[:3], reviser.success[:3], reviser.regression[:3]) == (
        (1, 2, 1),
        (1, 3, 0),
        (2, 3, 0),
    )
    assert (reviser.blocking_mended[:3], reviser.blocking_broken[:3]) == ((1, 2, 0), (1, 1, 0))
    assert reviser.change_ratio[:3] == (pytest.approx(0.2), 2, 1)
    assert (loop.finished, loop.converged[:3], loop.mended[:3]) == (4, (2, 3, 1), (1, 2, 0))
    assert loop.gain[:3] == (pytest.approx(0.4 / 3), 3, 1)


def test_successes_bear_the_cost_of_failures_and_review_decides_what_succeeded():
    loop = diagnose(facts(RUNS)).loop
    assert [each.per_success for each in (loop.calls, loop.tokens, loop.rejected)] == [4.5, 300, 1]
    reviewed = diagnose(facts(RUNS, {("fine", 0): said("fail")})).loop
    assert [diagnosis_text.describe_costs(each).readings[0].sentence for each in (loop, reviewed)] == [
        "A success costs 1.00.",
        "A success costs 2.00.",
    ]


def test_one_unknown_cost_makes_the_rest_a_lower_bound():
    loop = diagnose(facts([*RUNS, run("unpriced", draft(), usage=Usage(1, 1, 10, Cost.of(None)))])).loop
    cost, calls, *_ = diagnosis_text.describe_costs(loop).readings
    assert cost.sentence == "A success costs at least 0.667."
    assert cost.detail.startswith("Cost: at least 2.00 over 5 runs")
    assert calls.sentence == "Model calls for each success: 3.33."


def test_a_rejected_round_buys_nothing_and_is_paid_for():
    first, second = diagnose(facts(RUNS)).purchases
    assert (first.runs, first.mended[:2], first.gain.value, first.calls, first.cost.amount) == (
        2,
        (0, 2),
        0,
        4,
        0.5,
    )
    assert (second.runs, second.mended[:2], second.gain.value) == (1, (1, 1), pytest.approx(0.4))


def test_an_import_that_keeps_every_round_is_judged_by_its_scores():
    rounds = draft(0, "pass", 0.9), draft(1, "fail", 0.5), draft(2, "fail", 0.5), draft(3, "unknown")
    found = diagnose(facts([run("a", *rounds)]))
    assert (found.reviser.success[:3], found.reviser.regression[:3]) == ((0, 2, 1), (1, 2, 1))
    assert (found.purchases[0].lost, found.purchases[0].calls, found.purchases[0].cost.amount) == (
        1,
        None,
        None,
    )


def test_an_editors_text_and_a_second_assessment_are_no_revisions():
    rounds = draft(0, "fail"), draft(1, "fail", reassessed=True), draft(2, by_editor=True)
    found = diagnose(facts([run("a", *rounds)]))
    assert (found.reviser.revisions, found.loop.edited) == (0, 1)


def test_steps_count_only_apart_from_their_plans_batch():
    step, plan = run("a/1", draft(), step_of="plans"), run("a", draft(), batch="plans")
    both = without_steps(facts([plan, step], {("a/1", 0): said("pass")}))
    assert (list(both.runs), both.decisions) == ([plan], {})
    assert without_steps(facts([step])).runs == [step]


@pytest.mark.parametrize(
    "runs", [[], [run("a", stop=None)], [run("a", draft(0, None), draft(1, None))], RUNS]
)
def test_every_state_has_words(runs):
    found = diagnose(facts(runs))
    for section in diagnosis_text.describe_diagnosis(found):
        assert section.readings
        assert not any("None" in each.sentence + each.detail for each in section.readings)


@pytest.mark.parametrize(
    ("value", "text"), [(0, "0"), (1234.5, "1,234"), (0.01234, "0.0123"), (2e-5, "0.00002")]
)
def test_a_small_quantity_is_not_rounded_to_nothing(value, text):
    assert diagnosis_text.format_quantity(value) == text


@pytest.mark.parametrize("size", [1, 4])
def test_the_short_cuts_give_the_same_intervals(size):
    chance = random.Random(0)
    runs = [run(str(at), group=f"g{at // size}") for at in range(3000)]
    values = [value for _ in range(3000 // size) for value in [chance.random()] * size]
    outcomes = [value > 0.3 if value > 0.1 else None for value in values]
    assert rate_by(groups_of(runs), outcomes) == rate(zip(map(group_of, runs), outcomes, strict=True))
    quick, full = mean_by(groups_of(runs), values), mean(zip(map(group_of, runs), values, strict=True))
    assert quick.value == pytest.approx(full.value)
    assert quick.high - quick.low == pytest.approx(full.high - full.low, rel=0.15)


def stored(whole):
    return run_parts.facts_from("b", run_parts.part_of(whole).fact)


def test_no_calls_means_none_only_where_no_model_was_set_up():
    setup = Setup(rubric="r", rubric_version="1", max_revisions=0)
    assert stored(Run(id="imported")).usage is None
    assert stored(Run(id="checks", setup=setup)).usage == Usage(0, 0, 0, Cost.of(0))
    step = stored(Run(id="step", setup=setup, step_of=StepOf(batch="plans", run="a")))
    assert (step.usage, step.step_of) == (None, "plans")


def test_a_total_is_incomplete_if_one_call_did_not_report():
    known = Call(role="critic", model="m", seconds=1, input_tokens=3, output_tokens=4, cost=0.5)
    lost = Call(role="critic", model="m", seconds=2)
    first = Round(number=0, draft="x", assessment=Assessment(verdict="fail"), calls=(known,))
    found = stored(Run(id="a", rounds=(first,), stop=Stop(reason="model_error", calls=(lost,))))
    assert (found.rounds[0].usage, found.usage) == (
        Usage(1, 1, 7, Cost.of(0.5)),
        Usage(2, 3, None, Cost((("", 0.5),), (), 1)),
    )


def test_the_facts_of_real_loops_hold_every_call_and_target():
    wholes = [whole for batch in build_sample_batches() for whole in batch.runs if not whole.step_of]
    assert any(isinstance(whole.execution, Execution) and whole.execution.calls for whole in wholes)
    assert [stored(whole).usage.calls for whole in wholes if whole.calls] == [
        len(whole.calls) for whole in wholes if whole.calls
    ]
    reviser = diagnose(facts(map(stored, wholes))).reviser
    asked = [each for whole in wholes for each in whole.rounds if each.targets and not each.assessment.error]
    assert reviser.followed[:2] == (
        sum(set(each.targets) <= set(each.resolved) for each in asked),
        len(asked),
    )
    assert reviser.blocking_mended.n
