"""The public `refine` function, which checks its arguments and takes one task through the loop."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from redraft.api.build_roles import RoleSpec, roles_from_specs
from redraft.api.result import Result
from redraft.checks import CHECKS
from redraft.errors import RedraftError
from redraft.loop import Roles, run_loop
from redraft.loop.strategies import with_strategy
from redraft.models.local import model as local
from redraft.records import Execution, Limits, Plan, Round, Rubric, Run, Stop, Task, content_id
from redraft.records.rubric import PanelMember
from redraft.records.strategy import StrategyKind
from redraft.rubrics import DEFAULT_RUBRIC, load_rubric
from redraft.validation_messages import field_problems

PlanApproval = Callable[[dict[str, Any]], dict[str, Any] | None]


def refine(
    task: str | None = None,
    *,
    draft: str | None = None,
    sources: str | Sequence[str] = (),
    rubric: str | os.PathLike[str] | Rubric = DEFAULT_RUBRIC,
    writer: RoleSpec | None = None,
    critic: RoleSpec | Mapping[str, RoleSpec] | None = None,
    reviser: RoleSpec | None = None,
    verifier: RoleSpec | None = None,
    judge: RoleSpec | None = None,
    local_model: str | os.PathLike[str] | None = None,
    outside_checks: str | Sequence[str] = (),
    strategy: StrategyKind | None = None,
    samples: int | None = None,
    approve_plan: PlanApproval | None = None,
    min_words: int | None = None,
    max_words: int | None = None,
    high_stakes: bool = False,
    **limits: float | None,
) -> Result:
    """Draft, assess and revise until a stop rule holds. Nothing is stored.

    Each role is a plain function, a `Model` or a model's name, and a mapping of critics is a panel. `limits`
    replace the rubric's own. Bad arguments raise `RedraftError` before any call; a role that fails
    ends the run with the stop reason `model_error`. `critic="local"` is the local verifier, whose model's
    name or folder is `local_model`.
    """
    local_name = _choose_local_model(critic, verifier, local_model)
    specs = {"writer": writer, "reviser": reviser, "verifier": verifier, "judge": judge}
    if isinstance(critic, Mapping):
        specs |= {f"{name} critic": member for name, member in critic.items()}
    else:
        specs["critic"] = critic
    try:
        run_task = Task(
            prompt=task,
            sources=[{"text": text} for text in _to_list(sources, "sources")],
            constraints={"min_words": min_words, "max_words": max_words},
            high_stakes=high_stakes,
        )
        run_rubric = _apply_limits(_resolve_rubric(rubric), limits)
        run_rubric = run_rubric.changed(strategy=run_rubric.strategy.changed(strategy, samples=samples))
        run_rubric = run_rubric.with_verification() if verifier is not None or local_name else run_rubric
        run_rubric = (
            run_rubric.changed(gate=run_rubric.gate.plain() | {"by": "pairwise"})
            if judge is not None
            else run_rubric
        )
        run_rubric = _apply_panel(run_rubric, critic) if isinstance(critic, Mapping) else run_rubric
        for name in _to_list(outside_checks, "outside_checks"):
            run_rubric = run_rubric.with_outside_check(name)
        if draft is not None:
            Round.model_validate({"number": 0, "draft": draft}, strict=True)
    except ValidationError as error:
        problems = "; ".join(field_problems(error))
        raise RedraftError(f"{problems.replace('prompt: ', 'task: ')}.") from None
    if draft is None and not (task or "").strip():
        raise RedraftError("There is nothing to refine. Give a draft, or a task and a writer.")
    if draft is not None and (samples or strategy not in (None, "revise")):
        raise RedraftError("A strategy writes the first draft. Leave out the draft, or the strategy.")
    wanted = run_task.constraints
    if wanted.min_words and wanted.max_words and wanted.min_words > wanted.max_words:
        raise RedraftError("min_words is above max_words, so no draft could pass. Lower it.")
    if approve_plan:
        if not callable(approve_plan):
            raise RedraftError("approve_plan should be a function that takes the plan and returns it.")
        if run_rubric.strategy.kind != "plan":
            raise RedraftError('approve_plan needs a plan. Give strategy="plan".')
        run_rubric = run_rubric.changed(strategy=run_rubric.strategy.plain() | {"approve_plan": True})
    roles = roles_from_specs(specs, run_rubric, run_task, drafted=draft is not None, local_model=local_name)
    return _run(run_task, draft, roles, run_rubric, approve_plan)


def _choose_local_model(critic: object, verifier: object, given: object) -> str | None:
    if critic != "local":
        if given is not None:
            raise RedraftError('local_model goes with the local critic. Give critic="local".')
        return None
    if verifier is not None:
        raise RedraftError("The local critic is itself the verifier. Leave out one of the two.")
    if not isinstance(given, str | os.PathLike | None):
        raise RedraftError("local_model should be a model's name, or a folder's path.")
    return local.english_model_name(None if given is None else os.fspath(given))


def _run(task: Task, draft: str | None, roles: Roles, rubric: Rubric, approve: PlanApproval | None) -> Result:
    events = list(run_loop(task, roles, rubric, draft=draft))
    planned = next((each for each in events if isinstance(each, Execution) and each.waiting), None)
    if approve and planned and planned.plan and (answer := approve(planned.plan.model_dump(mode="json"))):
        try:
            approved = planned.approved("approve_plan", Plan.model_validate(answer))
        except ValidationError as error:
            raise RedraftError(
                f"approve_plan gave no valid plan: {'; '.join(field_problems(error))}."
            ) from None
        events = [approved, *run_loop(task, roles, rubric, execution=approved)]
    rounds = tuple(each for each in events if isinstance(each, Round))
    run = Run(
        id=content_id(task.plain(), [each.draft for each in rounds], rubric.version),
        task=task,
        critic=roles.critic_name,
        setup=with_strategy(roles.setup, rubric.strategy) if draft is None else roles.setup,
        execution=next((each for each in reversed(events) if isinstance(each, Execution)), None),
        rounds=rounds,
    )
    return Result(run, next(each for each in events if isinstance(each, Stop)))


def _to_list(texts: object, argument: str) -> list[str]:
    if isinstance(texts, bytes | Mapping) or not isinstance(texts, Sequence):
        raise RedraftError(f"{argument} should be a string, or a list of strings.")
    return [texts] if isinstance(texts, str) else list(texts)


def _resolve_rubric(rubric: object) -> Rubric:
    if isinstance(rubric, str | os.PathLike):
        return load_rubric(rubric if isinstance(rubric, str) else Path(rubric))
    if not isinstance(rubric, Rubric):
        raise RedraftError(
            "rubric should be a shipped rubric's name, a TOML file's path or a redraft.Rubric."
        )
    if stray := next((name for name in rubric.checks if name not in CHECKS), None):
        raise RedraftError(f"The rubric's {stray} is not a check; choose from {', '.join(CHECKS)}.")
    return rubric


def _apply_limits(rubric: Rubric, limits: Mapping[str, float | None]) -> Rubric:
    if stray := next((name for name in limits if name not in Limits.model_fields), None):
        raise RedraftError(
            f"refine has no argument {stray}. The limits are {', '.join(Limits.model_fields)}."
        )
    return rubric.changed(limits=rubric.limits.model_dump() | dict(limits))


def _apply_panel(rubric: Rubric, critics: Mapping[str, RoleSpec | None]) -> Rubric:
    """Return the rubric with these critics as its panel.

    A member that the rubric also names keeps its focus, and the rubric's quorum stands.
    """
    if None in critics.values():
        raise RedraftError("A panel's member is None. Give a function, a redraft.Model or a model's name.")
    if len(critics) < 2:
        raise RedraftError("A panel needs at least 2 critics. Add one, or give the critic without a dict.")
    focus = {member.name: member.focus for member in rubric.panel.members} if rubric.panel else {}
    members = [{"name": name, "model": name, "focus": focus.get(name, "")} for name in critics]
    for member in members:  # Singly, or a bad name would also be reported as a missing member.
        try:
            PanelMember.model_validate(member)
        except ValidationError:
            remedy = "Start with a lower-case letter, and use up to 60 of those, digits, - and _."
            raise RedraftError(f"A panel's member cannot be named {member['name']!r}. {remedy}") from None
    return rubric.changed(panel={"members": members, "quorum": rubric.panel and rubric.panel.quorum})
