"""What holds however the models behave."""

import json
from collections import Counter
from functools import partial
from random import Random
from typing import get_args

from hypothesis import given, settings
from hypothesis import strategies as st

from redraft.loop import build_roles
from redraft.models import ModelError, ScriptedModel, read_section
from redraft.records import Run, Source, StopReason, Task
from tests.loop.driving import RUBRIC, TASK, finish, roles_with
from tests.stub_server import finding, report

SENTENCES = [
    "It cost £20 million [1].",
    "It cost £30 million.",
    "It is pink.",
    "Owls nest there [1].",
    "It has 46 steps [2].",
    "I could not find its age.",
    "Nobody objects.",
]
LIMITS = st.fixed_dictionaries(
    {
        "max_revisions": st.integers(0, 8),
        "patience": st.integers(1, 4),
        "top_k": st.integers(1, 3),
        "max_cost": st.none() | st.integers(1, 20),
        "max_seconds": st.none() | st.integers(2, 40),
    }
)
MEMBERS = [{"name": name, "focus": name} for name in "abcd"]
PANELS = st.builds(
    lambda size, quorum: {"members": MEMBERS[:size], "quorum": quorum},
    st.integers(2, 4),
    st.none() | st.integers(1, 2),
)
SCRUTINY = st.fixed_dictionaries(
    {
        "panel": st.none() | PANELS,
        "verification": st.sampled_from([None, {}]),
        "gate": st.fixed_dictionaries(
            {"by": st.sampled_from(["score", "pairwise"]), "repeats": st.integers(1, 3)}
        ),
    }
)


def some_draft(random):
    return " ".join(random.sample(SENTENCES, random.randint(1, 4)))


def erratic_line(random, request):
    if random.random() < 0.06:
        return random.choice([ModelError("Down."), "", "{}"])
    if request.role != "critic":
        return some_draft(random)
    quotes = random.choices([*read_section(request.messages, "draft").split(), "absent"], k=3)
    found = [finding(quote, random.choice(["support", "coverage"]), random.randint(2, 5)) for quote in quotes]
    return report(*found[: random.randint(0, 3)], score=random.random())


def erratic(random):
    return ScriptedModel(partial(erratic_line, random), seconds=2, cost=1)


def run(seed, limits):
    rubric, model = RUBRIC.with_limits(**limits), erratic(Random(seed))
    return finish(roles_with(rubric, "model", model), rubric)


@settings(max_examples=200)
@given(st.integers(), LIMITS)
def test_the_loop_ends_within_every_limit(seed, limits):
    rounds, stop = run(seed, limits)
    calls = [call for part in (*rounds, stop) for call in part.calls]
    assert stop.reason in get_args(StopReason)
    assert len(rounds) <= limits["max_revisions"] + 1
    assert limits["max_cost"] is None or sum(call.cost for call in calls) <= limits["max_cost"]
    assert limits["max_seconds"] is None or sum(call.seconds for call in calls) <= limits["max_seconds"]


@settings(max_examples=200)
@given(st.integers(), LIMITS)
def test_a_refused_draft_is_never_revised_or_returned(seed, limits):
    rounds, stop = run(seed, limits)
    if not rounds:
        assert stop.reason == "model_error"
        return
    kept, rank = rounds[0], ["fail", "unknown", "pass"].index
    for revision in rounds[1:]:
        assert revision.parent == kept.number
        if revision.kept:
            old, new = kept.assessment, revision.assessment
            assert rank(new.verdict) >= rank(old.verdict)
            assert (rank(new.verdict), new.score) > (rank(old.verdict), old.score) or revision.resolved
            assert not revision.regression
            kept = revision
    assert Run(id="run", task=TASK, rounds=tuple(rounds), stop=stop).final == kept
    assert kept.draft not in {each.draft for each in rounds[: kept.number] if not each.kept}


def fickle(seed):
    """Answers from the request and how often it was made, so that parallel calls stay seeded."""
    asked = Counter()

    def answer(request):
        asked[request.id] += 1
        random = Random(f"{seed} {request.id} {asked[request.id]}")
        if request.role not in ("verifier", "judge"):
            return erratic_line(random, request)
        if random.random() < 0.04:
            return random.choice([ModelError("Down."), "{}"])
        verdict = random.choice(["supported"] * 6 + ["unsupported", "unsupported", "no_claim", "unknown"])
        return {"verdict": verdict, "better": random.choice(["a", "b", "a", "b", "tie"])}

    return ScriptedModel(answer, seconds=2, cost=1)


@settings(max_examples=300)
@given(st.integers(), LIMITS, SCRUTINY, st.sampled_from(["model", "model", "verifier"]))
def test_every_critic_and_gate_ends_within_budget_on_a_kept_draft(seed, limits, scrutiny, critic):
    rubric, model = RUBRIC.changed(**scrutiny).with_limits(**limits), fickle(seed)
    rubric = rubric.with_verification() if critic == "verifier" else rubric
    rounds, stop = finish(roles_with(rubric, critic, model), rubric, draft=some_draft(Random(seed)))
    calls = [call for part in (*rounds, stop) for call in part.calls]
    assert len(rounds) <= limits["max_revisions"] + 1
    assert limits["max_cost"] is None or sum(call.cost for call in calls) <= limits["max_cost"]
    assert limits["max_seconds"] is None or sum(call.seconds for call in calls) <= limits["max_seconds"]
    kept = rounds[0]
    for revision in rounds[1:]:
        assert revision.parent == kept.number
        assert not revision.picks or revision.kept == all(pick.winner == "new" for pick in revision.picks)
        if revision.author == "verifier":
            assert set(revision.draft.split()) <= set(kept.draft.split())
        if revision.kept:
            assert not (revision.regression or revision.gate_error or revision.assessment.error)
            kept = revision
    assert Run(id="run", task=TASK, rounds=tuple(rounds), stop=stop).final == kept
    if stop.reason in ("verified_success", "no_material_defect"):
        assert not any(each.blocking for each in kept.assessment.findings)
        assert {claim.verdict for claim in kept.assessment.claims} <= {"supported", "no_claim"}


def test_the_rules_finish_public_drafts_and_empty_none(public_data):
    roles = build_roles(RUBRIC, "checks", {})
    paths = sorted((public_data / "grounding").glob("*.jsonl"))
    assert paths
    for row in (json.loads(line) for path in paths for line in path.read_bytes().splitlines()[::5]):
        task = Task(prompt=row["task"], sources=tuple(Source(text=text) for text in row["sources"]))
        rounds, _ = finish(roles, task=task, draft=row["rounds"][0]["draft"])
        assert all(round_.draft.strip() for round_ in rounds), row["id"]
