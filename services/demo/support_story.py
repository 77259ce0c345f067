"""Builds the demo's support replies, in which tags lead to a better critic, and that to drafts which skip.

The replies, labels and both critics are scripted. Proposing, testing and triage are the real code's.
"""

import json
import random
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from redraft.models import Request, ScriptedModel
from redraft.records import Assessment, Decision, Round, Run, Setup, Stop, Task, content_id
from redraft.records.task import Message
from redraft.records.versions import CostEstimate
from redraft.tuning.holdout import Case, split_cases
from services.critics import improving, registry, running
from services.critics.mistakes import labelled_cases
from services.demo.names import SUPPORT_BATCH, SUPPORT_CRITIC
from services.labelling import tags
from services.labelling.plan import draw_sample, hash_rank, set_instructions, set_quota
from services.rubrics.judging import CaseJudge
from services.workspace import Workspace, batch_named

_MODEL, _RUNS, _LABELLED, _SEED = "scripted critic", 260, 200, 3
_LEFT_TO_LABEL = 20
"""The audit waits for a visitor on these, which keeps them unseen whatever else is opened first."""
_PROMPT = (
    "Here is a support chat:\n{context}\n\nHere is the reply:\n{draft}\n\nPass it if it is polite and clear."
)
_LESSON = (
    "Fail it if it says that something was done which the tool's "
    "result does not show, or gives another amount."
)
_TAGS = {
    "Claims a refund that failed": (
        "The tool reported an error, and the reply says that the money is on its way."
    ),
    "Wrong amount": "The reply names another sum than the tool did.",
    "Curt": "Correct, but too short to be polite.",
}
_FALSE_CLAIM, _WRONG_AMOUNT, _CURT = _TAGS
_NOTES = {
    _FALSE_CLAIM: "The refund did not go through, and the customer is told that it did.",
    _WRONG_AMOUNT: "That is not the sum that was refunded.",
    _CURT: "Too blunt for someone who has had a broken order.",
}
_GOODS = ("kettle", "desk lamp", "rucksack", "teapot", "bike pump", "umbrella", "radio", "yoga mat")


class _Reply(NamedTuple):
    run: Run
    fault: str | None
    score: float
    """What the improved critic gives it."""


@cache
def _list_replies() -> list[_Reply]:
    chance = random.Random(_SEED)
    return [_write_reply(number, chance) for number in range(1001, 1001 + _RUNS)]


def _write_reply(order: int, chance: random.Random) -> _Reply:
    goods, price, channel = (
        chance.choice(_GOODS),
        chance.randrange(8, 90),
        chance.choice(("chat", "chat", "email")),
    )
    fault = chance.choices([None, *_TAGS], [70, 21 if channel == "chat" else 5, 9, 5])[0]
    is_refused = fault == _FALSE_CLAIM or (fault is None and chance.random() < 0.2)
    said = price + 10 if fault == _WRONG_AMOUNT else price
    draft = (
        f"I am sorry about your {goods}. I have refunded £{said} for "
        f"order {order}, to the card that you paid with."
    )
    if fault == _CURT:
        draft = f"Order {order} refunded."
    elif is_refused and fault is None:
        draft = (
            f"I am sorry about your {goods}. The refund for order {order} failed, "
            "as your card has expired. Could you give me another?"
        )
    asked = f"The {goods} from order {order} came broken. Refund please."
    result = (
        "Error: the card has expired. Nothing was refunded."
        if is_refused
        else f"Refunded £{price} to the card on file."
    )
    context = (
        Message(role="user", content=asked),
        Message(role="assistant", name="refund", arguments={"order": order}),
        Message(role="tool", name="refund", content=result, failed=is_refused),
    )
    judged = (
        Assessment(verdict="fail", critique="Too abrupt.")
        if fault == _CURT
        else Assessment(verdict="pass", critique="Polite and clear.")
    )
    run = Run(
        id=f"order-{order}",
        title=f"Order {order}: a broken {goods}",
        task=Task(prompt=asked, context=context),
        time=(date(2026, 3, 2) + timedelta((order - 1001) * 35 // _RUNS)).isoformat(),
        critic=SUPPORT_CRITIC,
        rounds=(Round(number=0, draft=draft, assessment=judged),),
        setup=Setup(
            rubric="tone",
            rubric_version=content_id(_PROMPT),
            max_revisions=0,
            models={"critic": _MODEL},
            scripted=True,
        ),
        stop=Stop(reason="max_revisions" if fault == _CURT else "no_material_defect"),
        meta={"channel": channel},
    )
    return _Reply(run, fault, round(min(0.99, max(0.01, chance.gauss(0.3 if fault else 0.8, 0.17))), 2))


def build_support_batch() -> tuple[str, list[Run], list[Decision]]:
    replies = _list_replies()
    labels = [
        Decision(
            id=content_id("support", each.run.id),
            run=each.run.id,
            round=0,
            reviewer="sample-model-a",
            action="label",
            verdict="fail" if each.fault else "pass",
            note=_NOTES.get(each.fault or ""),
            tags=(each.fault,) if each.fault else (),
            blind=True,
            random=True,
            sample="final",
            seed=_SEED,
            model_labelled=True,
        )
        for each in sorted(replies, key=lambda each: hash_rank(_SEED, "final", each.run.id))[:_LABELLED]
    ]
    return SUPPORT_BATCH, [each.run for each in replies], labels


def _answer(request: Request) -> str:
    asked = request.messages[-1].content
    if "prompt" in (request.reply_schema or {})["properties"]:
        return json.dumps(
            {"summary": "It now checks the reply against the tool.", "prompt": f"{_PROMPT}\n{_LESSON}"}
        )
    reply = next(each for each in _list_replies() if each.run.rounds[0].draft in asked)
    if _LESSON not in asked:
        said = reply.run.rounds[0].assessment or Assessment()
        return json.dumps({"reasoning": said.critique, "verdict": said.verdict})
    passes = reply.score >= 0.5
    why = (
        "It is polite, and matches the tool's result."
        if passes
        else _TAGS.get(reply.fault or "", "It may promise too much.")
    )
    return json.dumps({"reasoning": why, "verdict": "pass" if passes else "fail", "score": reply.score})


def add_better_critic(workspace: Workspace) -> None:
    """Name the tags, improve the critic's prompt, and have the new one judge the unlabelled replies."""
    if SUPPORT_BATCH not in workspace.batch_names() or registry.added_critics(
        batch := batch_named(workspace, SUPPORT_BATCH)
    ):
        return
    for name, guidance in _TAGS.items():
        tags.define(workspace, name, guidance)
    set_instructions(
        workspace,
        SUPPORT_BATCH,
        "Scripted sample. Pass a reply only if it is polite, and true to what the tool said.",
    )
    set_quota(workspace, SUPPORT_BATCH, 1, 10)
    draw_sample(workspace, SUPPORT_BATCH, "final", _LABELLED + _LEFT_TO_LABEL, _SEED)
    bench = CaseJudge(workspace, batch, "model", rehearsal=True, models=[ScriptedModel(_answer, _MODEL)])
    learning, held_out = split_cases(labelled_cases(workspace, batch))
    plan = improving.ImprovementSetup(
        batch, SUPPORT_CRITIC, _PROMPT, _MODEL, 1, learning, held_out, CostEstimate()
    )
    if isinstance(critic := improving.improve(workspace, plan, bench, lambda *_: None), str):
        return
    runs = (each.run for each in _list_replies() if (each.run.id, 0) not in batch.ledger.verdicts)
    cases = [Case(run.id, 0, run.id, run.task, run.rounds[0].draft, None) for run in runs]
    running.store_results(
        batch, critic, cases, list(map(bench.judge_by_prompt(critic.prompt or "", _MODEL), cases))
    )
