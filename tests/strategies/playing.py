"""A stub that also plans, writes steps and answers questions, and a way to run a strategy against it."""

import re
from collections import Counter

from redraft.loop import run_loop
from redraft.models.prompting import load_prompt
from redraft.records import Execution, Round, Run, Stop, Strategy
from tests.loop.driving import RUBRIC, TASK, served_roles
from tests.stub_server import StubServer, play_roles

COST, STEPS = "The wall cost £20 million.", "It has 46 steps."
PARTS = {"cost": COST, "steps": STEPS, "lead": "There is a wall."}


def step(name, *needs):
    return {"id": name, "instruction": f"Write {name}.", "expected": f"The {name} part.", "depends_on": needs}


def plan(*steps):
    return {"steps": steps, "success_criteria": ["It gives the cost."]}


PLAN = plan(step("lead", "cost"), step("cost"), step("steps"))


def asked(seen):
    """The role, or else the name of the strategy's prompt."""
    system = seen.messages[0].content
    return seen.role or next(name for name in ("planner", "step", "answer") if system == load_prompt(name))


def part(seen):
    return re.match(r"Write ([\w-]+)", seen.section("task"))[1]


def play(seen):
    if asked(seen) == "planner":
        return PLAN
    if asked(seen) == "step":
        return {"text": PARTS.get(part(seen), "It is new."), "evidence": [COST, "It is gilded."]}
    return "Answer: 46" if asked(seen) == "answer" else play_roles(seen)


def playing(**replies):
    """Those asked by name answer from a list, or through a function. The others play as usual."""
    left = {name: each if callable(each) else list(each) for name, each in replies.items()}

    def script(seen):
        own = left.get(asked(seen))
        return (own(seen) if callable(own) else own and own.pop(0)) or play(seen)

    return script


def rubric_with(kind, limits=None, **fields):
    return RUBRIC.with_limits(**limits or {}).changed(strategy=Strategy(kind=kind, **fields))


def folded(events):
    *events, stop = events
    assert isinstance(stop, Stop) and not any(isinstance(event, Stop) for event in events)
    executions = [event for event in events if isinstance(event, Execution)]
    rounds = [event for event in events if isinstance(event, Round)]
    return Run(id="r", task=TASK, rounds=rounds, stop=stop, execution=executions[-1] if executions else None)


def run(rubric, script=play, **options):
    """Through the real client. Gives the run and what the server saw."""
    with StubServer(script) as stub:
        result = folded(run_loop(TASK, served_roles(stub, rubric), rubric, **options))
    if "execution" not in options:
        assert len(result.calls) == len(stub.requests)
    return result, stub.requests


def counts(requests):
    return Counter(map(asked, requests))
