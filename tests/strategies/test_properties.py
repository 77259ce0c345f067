"""Whatever the model says, every strategy ends within its budget and charges each call once."""

import random

from hypothesis import given
from hypothesis import strategies as st

from tests.strategies.playing import COST, PLAN, STEPS, asked, plan, play, rubric_with, run, step
from tests.stub_server import error

TEXTS = [COST, STEPS, "The wall cost £30 million.", f"{COST} It is amazing.", "It has 64 steps. See [4]."]
PLANS = [PLAN, PLAN, plan(step("a", "a")), plan(step("a"), step("b", "a"))]
KINDS = st.sampled_from(["best_of_n", "self_consistency", "plan"])
CALL = 120


def erratic(seed):
    dice = random.Random(seed)

    def script(seen):
        if dice.random() < 0.04:
            return dice.choice([error(418), "Not what was asked.\nAt all."])
        return (
            play(seen) if seen.role == "critic" else dice.choice(PLANS if asked(seen) == "planner" else TEXTS)
        )

    return script


@given(KINDS, st.integers(2, 4), st.integers(0, 10**6), st.integers(1, 25), st.booleans())
def test_a_run_ends_within_its_budget(kind, samples, seed, calls, in_money):
    limit = {"max_cost": calls * CALL / 1000} if in_money else {"max_tokens": calls * CALL}
    result, _ = run(rubric_with(kind, limit, samples=samples), erratic(seed))
    assert sum(call.input_tokens + call.output_tokens for call in result.calls) <= calls * CALL
    for round_ in result.rounds[:1]:
        sound = [
            each
            for each in round_.candidates
            if not each.assessment.error and not any(one.blocking for one in each.assessment.findings)
        ]
        assert not sound or round_.draft in [each.draft for each in sound]
    if execution := result.execution:
        for each in execution.plan.steps:
            if (outcome := execution.result(each.id)) and outcome.rounds:
                assert all(execution.result(name).status == "done" for name in each.depends_on)


@given(KINDS, st.integers(0, 10**6), st.integers(0, 12))
def test_no_call_is_made_after_cancelling(kind, seed, after):
    made, script = [], erratic(seed)
    rubric = rubric_with(kind, samples=3)
    _, seen = run(
        rubric, lambda each: made.append(each) or script(each), cancelled=lambda: len(made) >= after
    )
    assert len(seen) <= after
