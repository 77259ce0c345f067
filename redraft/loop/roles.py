"""Who does what in a run, and the record of that."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from redraft.critics import ChecksCritic, Critic, RubricCritic
from redraft.errors import RedraftError
from redraft.loop.authors import ModelReviser, ModelWriter, Reviser, RuleReviser, Writer
from redraft.loop.gate import ByScore, Tiebreak
from redraft.models import Model
from redraft.models.prompting import prompt_hashes
from redraft.records import Rubric, Setup


@dataclass(frozen=True)
class Roles:
    writer: Writer | None
    critic: Critic
    reviser: Reviser
    tiebreak: Tiebreak
    setup: Setup

    @property
    def critic_name(self) -> str:
        return self.critic.name


def roles_for(
    rubric: Rubric, critic: Literal["checks", "model"], models: Callable[[str], Model] | None = None
) -> Roles:
    """`models` gives the model for a role, and is where `rubric.models` takes effect."""
    if critic == "checks":
        cast = {"writer": models("writer")} if models else {}
        writer = ModelWriter(rubric, cast["writer"]) if cast else None
        # A check's score has no noise, so any gain is real.
        return Roles(writer, ChecksCritic(rubric), RuleReviser(rubric), ByScore(0), _setup(rubric, cast))
    if models is None:
        raise RedraftError("The model critic needs a model. Configure one, or use the checks critic.")
    cast = {role: models(role) for role in ("writer", "critic", "reviser")}
    return Roles(
        writer=ModelWriter(rubric, cast["writer"]),
        critic=RubricCritic(rubric, cast["critic"]),
        reviser=ModelReviser(rubric, cast["reviser"]),
        tiebreak=ByScore(rubric.limits.min_gain),
        setup=_setup(rubric, cast),
    )


def _setup(rubric: Rubric, cast: Mapping[str, Model]) -> Setup:
    scripted = any(getattr(model, "scripted", False) for model in cast.values())
    return Setup(
        rubric=rubric.name,
        rubric_version=rubric.version,
        max_revisions=rubric.limits.max_revisions,
        models={role: model.name for role, model in cast.items()},
        prompts=prompt_hashes(*cast, *(["repair"] if "critic" in cast else [])),
        scripted=scripted,
        scope=rubric.scope.edits,
        max_change=rubric.scope.max_change,
        max_tokens=rubric.limits.max_tokens,
        max_cost=rubric.limits.max_cost,
        max_seconds=rubric.limits.max_seconds,
        release=rubric.release,
        warnings=() if scripted else _warnings(cast),
    )


def _warnings(cast: Mapping[str, Model]) -> tuple[str, ...]:
    if "critic" not in cast:
        return ()
    name = cast["critic"].name
    shared = " and the ".join(role for role in ("writer", "reviser") if cast[role].name == name)
    return (f"The critic, {name}, is also the {shared}, and may favour its own work.",) if shared else ()
