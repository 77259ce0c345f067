"""Costs, estimates and a batch's budget, through the real client."""

import json

import pytest
from click.testing import CliRunner

from cli.main import redraft
from redraft.analysis.experiment.cost_estimate import forecast_batch
from redraft.analysis.overview.diagnosis import diagnose
from redraft.errors import RedraftError
from redraft.records import Call
from redraft.records.cost import Cost, cost_of, format_money
from redraft.rubrics import load_rubric
from services import experiments, jobs, model_settings
from services.analysis.facts import collect_facts
from services.desk.views import run_view
from services.jobs import estimate
from services.workspace import current
from storage import run_parts
from tests.browser.desk import write_runs
from tests.experiments import quiz
from tests.services.test_jobs import SOURCE, TASK, Script, finished, lines, settings, submit
from tests.strategies.playing import COST, STEPS, play
from tests.stub_server import StubServer, completion
from tests.test_cli import cli

FINE = {"sources": [SOURCE], "draft": SOURCE}
"""A task that takes one call, which at the usual prices costs 0.12."""


@pytest.fixture
def stub(monkeypatch):
    script = Script()
    with StubServer(script) as server:
        server.script = script
        server.configure(monkeypatch)
        yield server


def set_prices(currency="USD", price=1000, **fields):
    prices = {"stub": {"input": price, "output": price, "currency": currency}}
    model_settings.save(current(), {"prices": prices, **fields})


def shown_cost():
    return json.loads(cli("stats", "--json"))["cost"]["text"]


@pytest.mark.parametrize(
    ("amount", "text"),
    [(1234.5, "1,234.50"), (0.5, "0.50"), (0.01234, "0.0123"), (2e-7, "0.0000002"), (-1e-17, "0.00")],
)
def test_a_small_cost_is_not_rounded_to_nothing(amount, text):
    assert format_money(amount, "EUR") == f"{text} EUR"


def test_a_refused_call_costs_nothing_with_or_without_a_price():
    assert cost_of([Call(role="critic", model="m", seconds=0, input_tokens=0, output_tokens=0)]) == Cost()


def test_prices_set_later_apply_everywhere_and_a_recorded_cost_stays(stub):
    submit(FINE | {"id": "a"})
    run, before = finished(), current().version
    assert shown_cost() == "unknown" and "Set it in Settings" in cli("stats")
    set_prices()
    assert current().version != before
    view = run_view(current().batch("b"), run, None, None, model_settings.load_prices(current()))
    overview = diagnose(collect_facts(current(), "b")).loop.cost
    card = jobs.progress(current(), "b").cost
    assert {shown_cost(), view.costs["critic"], str(overview), str(card)} == {"0.12 USD"}

    submit(FINE | {"id": "b"})
    assert [(call.cost, call.currency) for call in finished("b").calls] == [(0.12, "USD")]
    set_prices("EUR", 2000)
    assert shown_cost() == "0.24 EUR and 0.12 USD"


def test_prices_apply_to_a_run_whose_facts_hold_only_a_total_of_its_tokens(stub, monkeypatch):
    whole = run_parts._usage_fact
    monkeypatch.setattr(run_parts, "_usage_fact", lambda calls: {"usage": whole(calls)["usage"]})
    submit(FINE | {"id": "a"})
    finished()
    set_prices()
    (run,) = collect_facts(current(), "b").runs
    assert str(run.usage.cost) == str(run.rounds[0].usage.cost) == "0.12 USD"


@pytest.mark.parametrize("roles", [{}, {"critic": "unpriced"}])
def test_a_failed_or_unpriced_call_gives_a_lower_bound(stub, roles):
    set_prices(roles=roles)
    stub.script.instead = lambda seen: seen.role == "critic" and not roles and completion("", usage=None)
    submit(TASK, max_revisions=0)
    finished()
    assert shown_cost() == "at least 0.12 USD"


def test_an_experiment_is_priced_later_and_never_compares_two_currencies(stub, tmp_path):
    stub.script.instead = quiz.play
    with quiz.write(tmp_path / "q.jsonl", quiz.rows(2)).open("rb") as file:
        planned = experiments.plan(
            current(), file, "q.jsonl", load_rubric("grounded"), arms=["stronger"], stronger="big"
        )
    set_prices()
    experiments.start(current(), planned)
    assert experiments.wait(current(), "q", 60)
    found = experiments.get_results(current(), "q")
    assert [found.cost_text, *(arm.cost_text for arm in found.arms)] == [
        "at least 0.24 USD",
        "0.12 USD",
        "unknown",
    ]
    for currency, text, mean in (("USD", "0.48 USD", 0.12), ("EUR", "0.24 EUR and 0.24 USD", None)):
        model_settings.save(
            current(), {"prices": {"big": {"input": 1000, "output": 1000, "currency": currency}}}
        )
        found = experiments.get_results(current(), "q")
        assert (found.cost_text, found.comparisons[0].full.measures["cost"].arm.value) == (text, mean)


@pytest.mark.parametrize("kind", ["revise", "best_of_n", "self_consistency", "plan"])
@pytest.mark.parametrize("critic", ["checks", "verifier", "model"])
def test_the_calls_that_are_made_lie_within_the_estimate(stub, kind, critic):
    stub.script.instead = play
    row = {"id": "a", "task": "Report it.", "sources": [f"{COST} {STEPS}"]}
    rubric = load_rubric("grounded")
    chosen = jobs.choose_settings(current(), rubric.changed(strategy=rubric.strategy.changed(kind)), critic)
    forecast, unpriced = forecast_batch(chosen, estimate.sample_file(lines(row), "b.jsonl").runs, {})
    jobs.submit_file(current(), lines(row), "b.jsonl", chosen)
    assert finished().stop.reason != "model_error"
    assert 0 < forecast.calls.low <= len(stub.requests) <= forecast.calls.high and unpriced == {"stub"}


def test_an_estimate_covers_every_row_and_runs_nothing(stub, tmp_path):
    file = write_runs(tmp_path / "b.jsonl", [FINE | {"id": str(at)} for at in range(500)])
    command = ("run", file, "--max-revisions", "0", "--estimate")
    assert "500 to 1,000 model calls" in cli(*command) and "give stub a price" in cli(*command)
    set_prices()
    assert "USD, for 500 to 1,000 model calls" in cli(*command)
    assert not stub.requests and not current().batch_names()


@pytest.mark.parametrize("concurrency", [1, 8])
def test_a_batch_halts_within_its_budget_and_resumes_with_a_larger_one(stub, tmp_path, concurrency):
    set_prices()
    file = write_runs(tmp_path / "b.jsonl", [TASK | {"id": str(at)} for at in range(10)])
    command = ("run", file, "--concurrency", concurrency)
    result = CliRunner().invoke(redraft, [*map(str, command), "--budget", "1.1"])
    said = result.output
    assert result.exit_code == 1 and "2 of 10 runs finished" in said
    assert "Cost: 1.08 USD, of a budget of 1.10 USD" in said and "with a larger --budget" in said
    cli(*command, status=1)
    assert len(stub.requests) == 9
    assert "10 of 10 runs finished" in cli(*command, "--budget", 10)
    assert (len(stub.requests), shown_cost()) == (40, "4.80 USD")


def test_a_budget_needs_prices_before_anything_is_stored(stub):
    with pytest.raises(RedraftError, match="needs prices for stub"):
        jobs.submit_file(current(), lines(TASK), "b.jsonl", settings(), budget=1)
    assert not current().batch_names()


def test_a_server_that_reports_no_tokens_cannot_spend_past_a_budget(stub):
    set_prices()
    stub.script.instead = lambda seen: completion(SOURCE, usage=None)
    jobs.submit_file(current(), lines(TASK, TASK | {"id": "b"}), "b.jsonl", settings(), budget=5)
    finished()
    assert len(stub.requests) == 1 and "reports no tokens" in jobs.progress(current(), "b").error


def test_a_budget_is_not_read_in_another_currency(stub):
    set_prices()
    jobs.submit_file(current(), lines(TASK), "b.jsonl", settings(), budget=0.2)
    finished()
    set_prices("EUR", 1)
    jobs.resume(current(), "b")
    assert "no price in that currency" in finished().stop.detail and len(stub.requests) == 1
    jobs.resume(current(), "b", budget=1)
    assert finished().stop.reason == "no_material_defect"
