"""Model replies, through the real client and the whole loop. One role's replies are mutated at a time."""

import json
from collections.abc import Callable
from functools import cache, partial
from random import Random

from benchmarks.fuzz import mutate
from redraft.errors import RedraftError
from redraft.loop import build_roles, run_loop
from redraft.loop.roles import model_roles
from redraft.models import Endpoint, connect
from redraft.records import Run
from redraft.records.cost import Price
from redraft.rubrics import parse_rubric, rubric_toml
from redraft.text.anchor import locate
from redraft.tuning.holdout import Case
from redraft.tuning.reword import reword
from tests.loop.driving import RUBRIC, TASK
from tests.strategies.playing import asked, folded, play, rubric_with
from tests.stub_server import Response, StubServer, completion, error

_RUBRICS = {
    "writer": RUBRIC,
    "critic": RUBRIC,
    "reviser": RUBRIC,
    "verifier": RUBRIC.with_verification(),
    "judge": RUBRIC.changed(gate={"by": "pairwise"}),
    "planner": rubric_with("plan"),
    "step": rubric_with("plan"),
    "answer": rubric_with("self_consistency", samples=3),
}
# The judge is asked only between two drafts that both fail; and a mutated plan has steps of any name.
_FIXED = {
    ("judge", "writer"): "The wall cost £20 million. It has 46 steps. It is amazing. It is incredible.",
    ("judge", "reviser"): "The wall cost £20 million. It has 46 steps. It is incredible.",
    ("planner", "step"): {"text": "It has 46 steps.", "evidence": []},
}
_PROPOSAL = {
    "summary": "Stricter.",
    "criteria": [{"criterion": "support", "question": "Is every claim in the source?"}],
    "examples": [{"case": 1, "why": "It is hype."}],
}
_script: list[Callable] = []


@cache
def _model() -> connect:
    stub = StubServer(lambda seen: _script[0](seen)).__enter__()
    return connect(Endpoint("stub", stub.base_url, price=Price(input=1, output=1), retries=0))


def _spoiled(seed: float, reply: str | dict) -> str:
    """By a seed, since calls may overlap. Asking again gets the same fault."""
    chance = Random(seed)
    if isinstance(reply, str) or chance.random() < 0.2:
        return mutate.text(chance, reply if isinstance(reply, str) else json.dumps(reply))
    return json.dumps(mutate.data(chance, json.loads(json.dumps(reply))))


def _loop(rubric, script: Callable) -> None:
    """The run ends with a reason, can be stored, and each finding lies where it says."""
    _script[:] = [script]
    run = folded(
        run_loop(
            TASK,
            build_roles(rubric, "model", {role: _model() for role in model_roles(rubric, "model")}),
            rubric,
        )
    )
    json.dumps(run.plain(), allow_nan=False)
    assert Run.model_validate_json(run.model_dump_json()) == run
    for round_ in run.rounds:
        for each in round_.assessment.findings if round_.assessment else ():
            assert each.start is None or locate(each.quote, round_.draft[each.start : each.end])
    if run.stop.reason == "model_error":
        raise RedraftError(run.stop.detail)


def _role(role: str, chance: Random) -> None:
    seed, spoiled = chance.random(), []

    def script(seen):
        reply = _FIXED.get((role, asked(seen))) or play(seen)
        if asked(seen) != role:
            return reply
        spoiled.append(role)
        return _spoiled(seed, reply)

    _loop(_RUBRICS[role], script)
    assert role in spoiled, f"the {role} was never asked"


def _envelope(chance: Random) -> None:
    sound = chance.choice((completion("It has 46 steps."), completion("It has 46 steps."), error(400)))
    spoiled = Response(mutate.as_json(chance, json.loads(sound.body)).decode(errors="replace"), sound.status)
    _loop(RUBRIC, lambda seen: spoiled if seen.role == "writer" else play(seen))


def _rewording(chance: Random) -> None:
    reply = _spoiled(chance.random(), _PROPOSAL)
    _script[:] = [lambda _: reply]
    rubric, summary = reword(RUBRIC, [Case("r", 0, "g", TASK, "It is amazing.", "fail")], _model())
    assert parse_rubric(f"{rubric_toml(rubric)}".encode().decode(), summary.encode().decode()) == rubric


TARGETS: dict[str, Callable[[Random], None]] = {role: partial(_role, role) for role in _RUBRICS} | {
    "rewording": _rewording,
    "envelope": _envelope,
}
