"""Builds the demo's experiment by running every arm through the real loop, with scripted models.

The script says what each model replies. Which draft is kept, and every figure, is worked out as usual.
"""

import json
import tomllib
from collections.abc import Callable
from itertools import cycle
from pathlib import Path
from typing import Literal

from redraft.critics.reply_schema import CriticReport, ReportedFinding, ReportedResult
from redraft.exchange.run_format import RunEntry
from redraft.loop.roles import model_roles
from redraft.loop.strategies import StatusNote, with_strategy
from redraft.models import ChatModel, Request, read_section
from redraft.records import Record, Run, Source, Task
from redraft.records.cost import Price
from redraft.records.experiment import DESIGNS, Arm, ArmKind, Experiment
from redraft.records.job import BatchSettings
from redraft.rubrics import DEFAULT_RUBRIC, load_rubric
from services.batch_settings import build_batch_roles
from services.demo.models import USUAL_PRICE, DemoModel
from services.experiments.arms import (
    assign_arm_models,
    build_experiment,
    build_starting_run,
    choose_rubric_and_critic,
)
from services.experiments.records import find_experiment, save
from services.importing.imports import store
from services.jobs.events import apply_events, continue_loop
from services.workspace import Workspace

NAME = "Scripted help desk"
_ABSTAINS = "I could not find that in the notice."
_PADDING = "Thank you for asking. I hope that answers your question."
_STRONGER = "scripted stronger writer"
_PRICES = {_STRONGER: Price(input=5, output=15, currency="USD")}

AnswerKind = Literal["right", "wrong"]


class _Question(Record):
    ask: str
    reference: str | None = None
    """The reference answer, or None if the notice does not give one."""
    right: str = _ABSTAINS
    wrong: str
    drafts: tuple[AnswerKind, AnswerKind, AnswerKind]
    """The writer's first reply is the single pass, and all three are best of 3's candidates."""
    improved: AnswerKind | None = None
    """The answer when asked to improve it. None leaves it as it was."""
    stronger: AnswerKind = "right"
    fools_critic: bool = False


class _Notice(Record):
    id: str
    text: str
    question: tuple[_Question, ...]


def install_experiment(workspace: Workspace) -> None:
    if find_experiment(workspace, NAME):
        return
    text = (Path(__file__).parent / "pieces" / "experiment.toml").read_text(encoding="utf-8")
    notices = map(_Notice.model_validate, tomllib.loads(text)["notice"])
    scripts = [
        (_build_task(notice, number, question), question)
        for notice in notices
        for number, question in enumerate(notice.question, 1)
    ]
    experiment = _build_experiment([task for task, _ in scripts])
    done: dict[ArmKind | None, list[Run]] = {}
    for arm in experiment.arms:
        starts = [build_starting_run(arm.kind, run) for run in done.get(arm.design.baseline, ())]
        done[arm.kind] = [
            _run_task(arm, start or task, question)
            for start, (task, question) in zip(starts or [None] * len(scripts), scripts, strict=True)
        ]
        entries = list(map(RunEntry, done[arm.kind]))
        store(workspace.ensure_batch(arm.batch), entries, merge=lambda known, _: known)
    save(workspace, experiment)


def _build_task(notice: _Notice, number: int, question: _Question) -> Run:
    kind = (
        "no answer"
        if question.reference is None
        else "figures"
        if any(map(str.isdigit, question.reference))
        else "words"
    )
    return Run(
        id=f"{notice.id}-{number}",
        title=question.ask,
        group=notice.id,
        task=Task(prompt=question.ask, sources=(Source(text=notice.text),)),
        meta={"reference": question.reference, "answerable": question.reference is not None, "tags": [kind]},
    )


def _build_experiment(tasks: list[Run]) -> Experiment:
    shipped, settings = load_rubric(DEFAULT_RUBRIC), {}
    for kind in DESIGNS:
        rubric, critic = choose_rubric_and_critic(kind, shipped, has_model=True)
        rubric = rubric.with_verification() if critic == "verifier" else rubric
        models = {role: f"scripted {role}" for role in model_roles(rubric, critic)}
        chosen = BatchSettings(rubric=rubric, critic=critic, models=models)
        settings[kind] = assign_arm_models(kind, chosen, "scripted reviser", _STRONGER)
    prices = {name: USUAL_PRICE for each in settings.values() for name in each.models.values()} | _PRICES
    return build_experiment(NAME, settings, tasks, prices).model_copy(update={"scripted": True})


def _run_task(arm: Arm, run: Run, question: _Question) -> Run:
    replies = _script_replies(arm.kind, question)
    models: dict[str, ChatModel] = {
        role: DemoModel(replies[role], name, _PRICES[name], tokens_a_second=10)
        if name == _STRONGER
        else DemoModel(replies[role], name)
        for role, name in arm.settings.models.items()
    }
    roles = build_batch_roles(arm.settings, models)
    setup = with_strategy(roles.setup, arm.settings.rubric.strategy)
    run = run.model_copy(update={"critic": roles.critic_name, "setup": setup})
    events = continue_loop(run, arm.settings, models, lambda: False)
    return apply_events(run, [event for event in events if not isinstance(event, StatusNote)])


def _script_replies(kind: ArmKind, question: _Question) -> dict[str, Callable[[Request], str]]:
    """Return the function that gives each role's scripted replies."""
    texts = {"right": question.right, "wrong": question.wrong}
    drafts = cycle([question.stronger] if kind == "stronger" else question.drafts)

    def spots_error(request: Request, section: str) -> bool:
        return read_section(request.messages, section) == question.wrong and not question.fools_critic

    def improve(request: Request) -> str:
        answer = texts[question.improved] if question.improved else read_section(request.messages, "draft")
        return f"{answer} {_PADDING}"

    def verify(request: Request) -> str:
        verdict = "unsupported" if spots_error(request, "claim") else "supported"
        return json.dumps({"reason": "Compared with the notice.", "verdict": verdict})

    return {
        "writer": lambda _: texts[next(drafts)],
        "reviser": improve if kind == "improve" else lambda _: question.right,
        "critic": lambda request: _critic_reply(question.wrong if spots_error(request, "draft") else None),
        "verifier": verify,
    }


def _critic_reply(faulted: str | None) -> str:
    """Return the critic's reply as JSON: a fail that quotes `faulted`, or else a pass."""
    findings = [
        ReportedFinding(
            criterion="support",
            quote=faulted,
            problem="The notice does not bear this answer out.",
            severity=5,
            fix="Answer from the notice, or say that it does not cover the question.",
        )
    ] * bool(faulted)
    return CriticReport(
        findings=findings,
        criteria=[
            ReportedResult(
                criterion="support", verdict="fail" if faulted else "pass", score=0.2 if faulted else 1
            ),
            ReportedResult(criterion="coverage", verdict="pass", score=0.9),
        ],
        critique="The answer is not the notice's." if faulted else "The answer agrees with the notice.",
    ).model_dump_json()
