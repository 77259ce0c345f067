import pytest

from redraft.loop import build_roles, run_loop
from redraft.models import Endpoint, connect
from redraft.records import Plan
from tests.loop.driving import TASK
from tests.strategies.playing import (
    COST,
    PARTS,
    PLAN,
    STEPS,
    asked,
    counts,
    folded,
    part,
    plan,
    play,
    playing,
    rubric_with,
    run,
    step,
)
from tests.stub_server import StubServer, finding, report

WRONG = "The wall cost £30 million."


def wrong_cost(seen):
    return part(seen) == "cost" and {"text": WRONG}


def statuses(result):
    return {each.step: each.status for each in result.execution.results}


def test_steps_run_after_what_they_need_and_are_joined_as_listed():
    result, seen = run(rubric_with("plan"))
    written = [each for each in seen if asked(each) == "step"]
    assert [part(each) for each in written] == ["cost", "steps", "lead"]
    assert [each.section("finished part 1") for each in written] == [None, None, COST]
    assert result.final.draft == "\n\n".join([PARTS["lead"], COST, STEPS])
    assert [bool(each.passage) for each in result.execution.result("cost").evidence] == [True, False]
    assert result.final.assessment.criteria[-1].criterion == "success-1"
    assert result.stop.reason == "no_material_defect"


@pytest.mark.parametrize(
    ("faulty", "complaint"),
    [
        (plan(step("a", "b"), step("b", "a")), "form a cycle"),
        (plan(step("a", "a")), "form a cycle"),
        (plan(step("a", "z")), "not a step"),
        (plan(step("a"), step("a")), "two steps are named a"),
        (plan(step("a") | {"expected": " "}), "steps[0].expected"),
        (PLAN | {"success_criteria": []}, "success_criteria"),
        (plan(*map(step, "abcdefghi")), "the limit is 8"),
        ("First, write.", "Invalid JSON"),
    ],
)
def test_an_invalid_plan_gets_one_repair_and_never_runs(faulty, complaint):
    result, seen = run(rubric_with("plan"), playing(planner=[faulty, faulty]))
    assert counts(seen) == {"planner": 2}
    assert complaint in seen[1].section("why refused") and complaint in result.stop.detail
    assert (result.stop.reason, result.execution) == ("model_error", None)


def test_a_blocked_step_is_retried_and_critiqued_again():
    result, _ = run(rubric_with("plan"), playing(step=wrong_cost, reviser=[COST]))
    attempts = result.execution.result("cost").rounds
    assert [(each.draft, each.assessment.verdict) for each in attempts] == [(WRONG, "fail"), (COST, "pass")]
    assert WRONG not in result.final.draft


def test_a_finding_that_does_not_block_costs_no_retry():
    result, seen = run(rubric_with("plan"), playing(critic=[report(finding("wall", "coverage"))]))
    assert "do not block" in result.execution.result("cost").detail
    assert "reviser" not in counts(seen)


def test_a_step_that_misses_its_expected_result_fails():
    miss = finding(None, "step-result", evidence="The cost part.", problem="No price is given.")
    script = playing(critic=[report(), report(miss, criteria=["step-result"])])
    result, _ = run(rubric_with("plan", step_retries=0), script)
    assert statuses(result)["cost"] == "failed"


def test_dependants_of_a_failed_step_do_not_run_and_the_piece_cannot_pass():
    chain = plan(step("cost"), step("lead", "cost"), step("end", "lead"), step("steps"))
    script = playing(planner=[chain], step=wrong_cost, reviser=lambda _: WRONG)
    result, seen = run(rubric_with("plan"), script)
    assert statuses(result) == {"cost": "failed", "steps": "done", "lead": "skipped", "end": "skipped"}
    assert (counts(seen)["step"], counts(seen)["reviser"]) == (2, 2)
    assert (result.final.draft, result.final.assessment.verdict) == (STEPS, "fail")
    assert result.stop.reason == "needs_human" and "cost failed" in result.stop.detail


def test_an_unmet_success_criterion_drives_a_revision_that_is_held_to_it_too():
    def critic(seen):
        if seen.section("criteria").startswith("success-1") and "£" not in seen.section("draft"):
            miss = finding(None, "success-1", evidence="It gives the cost.", problem="No price is given.")
            return report(miss, criteria=["success-1"])
        return None

    script = playing(planner=[plan(step("steps"))], critic=critic, reviser=[f"{STEPS} {COST}"])
    result, _ = run(rubric_with("plan"), script)
    assert [each.assessment.criteria[-1].verdict for each in result.rounds] == ["fail", "pass"]
    assert result.stop.reason == "no_material_defect"


def test_checks_alone_say_that_they_did_not_judge_the_plan():
    rubric = rubric_with("plan")
    with StubServer(play) as stub:
        roles = build_roles(rubric, "checks", {"writer": connect(Endpoint("stub", stub.base_url))})
        result = folded(run_loop(TASK, roles, rubric))
    assert counts(stub.requests) == {"planner": 1, "step": 3}
    assert "Not checked against the plan" in result.final.assessment.critique


def test_nothing_runs_until_the_plan_is_approved_and_then_the_edit_does():
    rubric = rubric_with("plan", approve_plan=True)
    waiting, seen = run(rubric)
    assert (counts(seen), waiting.stop.reason) == ({"planner": 1}, "needs_human")
    assert run(rubric, execution=waiting.execution)[1] == []
    edited = Plan.model_validate(plan(step("cost")))
    result, seen = run(rubric, execution=waiting.execution.approved("ana", edited))
    assert (result.final.draft, result.execution.proposed) == (COST, waiting.execution.plan)
    assert len(result.calls) == len(seen) + 1


def test_a_saved_execution_repeats_no_finished_step():
    stopped, _ = run(rubric_with("plan", {"max_cost": 0.5}))
    assert (stopped.stop.reason, statuses(stopped)) == ("cost_budget", {"cost": "done"})
    result, seen = run(rubric_with("plan"), execution=stopped.execution)
    assert [part(each) for each in seen if asked(each) == "step"] == ["steps", "lead"]
    assert result.stop.reason == "no_material_defect"


def test_plans_are_voted_on_by_substance_and_a_tie_waits_for_a_person():
    reworded = plan(step("price") | {"instruction": "Write cost, briefly.", "expected": "A cost part."})
    other = plan(step("x") | {"instruction": "Praise the masons.", "expected": "Their names."})
    samples = [other, plan(step("cost")), reworded]
    result, _ = run(rubric_with("plan", samples=3), playing(planner=samples))
    assert (result.final.draft, result.execution.tally.outcome) == (COST, "2 of 3 samples agree.")
    tied, seen = run(rubric_with("plan", samples=2), playing(planner=samples))
    assert tied.execution.waiting and "tied" in tied.stop.detail and counts(seen) == {"planner": 2}
