"""A short pass of benchmarks/load. It asserts no timing."""

import asyncio
import random
from types import SimpleNamespace

from benchmarks.load.__main__ import ramp
from benchmarks.load.reviewer import Record
from benchmarks.load.trial import beyond_quota, trial
from benchmarks.speed import runs
from benchmarks.speed.table import Cell
from benchmarks.speed.workspaces import BATCH
from services.importing.imports import import_rows
from services.labelling.ordering import Ordering
from storage.workspace import Workspace
from web.save_priority import SavePriority


def test_a_team_beside_a_running_batch_loses_nothing_and_keeps_to_the_quota(home):
    import_rows(Workspace(home), list(runs.ordinary(200)), BATCH)
    outcome = trial(home, reviewers=10, seconds=3, every=0.25)
    assert (outcome.lost, outcome.doubled, outcome.beyond_quota, outcome.faults) == (0, 0, 0, [])
    assert len(outcome.confirmations) >= 10


def test_the_audit_notices_an_item_that_was_served_too_often():
    def served(mode, reviewers):
        return [Record({"mode": mode}, {("a", 0)})] * reviewers

    assert beyond_quota(served("label", 2) + served("audit", 2) + served("edit", 1), []) == 0
    assert beyond_quota(served("label", 3) + served("edit", 2), []) == 2
    assert beyond_quota(served("label", 2), [{"run": "a", "round": 0, "commit": "c"}]) == 1


def test_an_order_follows_changing_runs_without_sorting_them_all_again():
    chance, sorts = random.Random(0), []

    def run(number):
        return SimpleNamespace(id=str(number), scores=chance.choices(range(5), k=chance.randrange(3)))

    def listing(each):
        return [((score,), (each.id, round_)) for round_, score in enumerate(each.scores)]

    batch = SimpleNamespace(runs={number: run(number) for number in range(2000)}, run_version=0)
    ordering = Ordering(batch, lambda _: sorts.append(1) or listing)
    for step in range(60):
        number = chance.choice((chance.randrange(2000), 2000 + step))
        batch.runs[number] = run(number)
        if step in (20, 40):  # As when a run's text turns out to be damaged.
            del batch.runs[list(batch.runs)[-3 if step == 20 else 0]]
        batch.run_version += 1
        listed = [each for one in batch.runs.values() for each in listing(one)]
        expected, order = [ref for _, ref in sorted(listed, key=lambda each: each[0])], ordering.current()
        assert order.refs == expected
        assert [order.place(ref) for ref in expected[::50]] == list(range(0, len(expected), 50))
    assert len(sorts) <= 4


def test_the_ramp_closes_in_on_the_largest_team_that_is_held():
    passes = ramp(lambda reviewers, _: [Cell("p95", reviewers, "ms", 70)], 25)
    assert {25, 50, 100, 70, 71} <= passes.keys()


def test_fetching_lets_a_save_go_first_but_does_not_wait_for_ever():
    async def story():
        turns, events = SavePriority(), []

        async def fetch():
            async with turns.fetching():
                events.append("fetched")

        async with turns.saving():
            waiting = asyncio.create_task(fetch())
            await asyncio.sleep(0)
            events.append("saving")
            await waiting
        return events

    assert asyncio.run(story()) == ["saving", "fetched"]
