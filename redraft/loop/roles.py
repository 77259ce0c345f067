"""Who does what in a run, and the record of that."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from redraft.critics import Critic, RubricCritic
from redraft.critics.commands import Command, command_named
from redraft.critics.outside import OutsideCheck
from redraft.critics.pairwise import PairwiseJudge
from redraft.critics.panel import PanelCritic
from redraft.critics.repeated import Repeated
from redraft.critics.stages import Stage, StagedCritic
from redraft.critics.verifier import ClaimVerifier
from redraft.errors import RedraftError
from redraft.local import model as local
from redraft.local.critic import LocalCritic
from redraft.loop.authors import ClaimRemover, ModelReviser, ModelWriter, Reviser, RuleReviser, Writer
from redraft.loop.gate import ByJudge, ByScore, Tiebreak
from redraft.models import Model
from redraft.models.prompting import prompt_hashes
from redraft.records import Rubric, Setup, content_id
from redraft.records.job import WITHOUT_ENDPOINT, CriticKind


@dataclass(frozen=True)
class Roles:
    writer: Writer | None
    critic: Critic
    reviser: Reviser
    tiebreak: Tiebreak
    setup: Setup
    remover: Reviser | None = None
    """Takes out unsupported claims, before the reviser has its turn."""

    @property
    def critic_name(self) -> str:
        return self.critic.name


def model_roles(rubric: Rubric, critic: CriticKind) -> list[str]:
    """The roles that need a model. A panel member with a model of its own is the role `NAME critic`."""
    if critic != "model":
        return ["writer", "verifier"] if critic == "verifier" else ["writer"]
    critics = dict.fromkeys(member.role for member in rubric.panel.members) if rubric.panel else ["critic"]
    verifier = ["verifier"] if rubric.verification else []
    return ["writer", *critics, "reviser", *verifier, *(["judge"] if rubric.gate.by == "pairwise" else [])]


def roles_for(
    rubric: Rubric,
    critic: CriticKind,
    models: Callable[[str], Model] | None = None,
    local_model: str | None = None,
) -> Roles:
    """`models` gives the model for each of `model_roles`, and is where `rubric.models` takes effect.

    It may raise `KeyError` for the writer, when every task has a draft.
    """
    if critic not in WITHOUT_ENDPOINT and models is None:
        raise RedraftError(f"The {critic} critic needs a model. Configure one, or use the checks critic.")
    if critic in ("local", "verifier") and rubric.verification is None:
        raise RedraftError(f"The rubric {rubric.name} has no [verification] table. Add one.")
    cast = _cast(model_roles(rubric, critic), models) if models else {}
    commands = {name: command_named(name) for name in rubric.outside_checks}
    outside = [OutsideCheck(rubric, name, command) for name, command in commands.items()]
    # Without a model critic a score only counts findings, so any gain is real.
    by_score = ByScore(rubric.limits.min_gain if critic == "model" else 0)
    setup = _setup(rubric, cast, commands)
    judge: Critic = StagedCritic(rubric, outside, _model_stages(rubric, critic, cast))
    if critic == "local":
        name = local.chosen(local_model)
        judge = LocalCritic(rubric, local.named(name), name, outside)
        setup = setup.model_copy(update={"models": setup.models | {"local": name}})
    return Roles(
        writer=ModelWriter(rubric, cast["writer"]) if "writer" in cast else None,
        critic=judge,
        reviser=ModelReviser(rubric, cast["reviser"]) if critic == "model" else RuleReviser(rubric),
        tiebreak=ByJudge(PairwiseJudge(rubric, cast["judge"])) if "judge" in cast else by_score,
        setup=setup,
        remover=ClaimRemover(rubric) if "verifier" in cast or critic == "local" else None,
    )


def _cast(roles: list[str], models: Callable[[str], Model]) -> dict[str, Model]:
    cast = {}
    for role in roles:
        try:
            cast[role] = models(role)
        except KeyError:
            if role != "writer":
                raise RedraftError(f"The rubric needs a model for the {role}. Give one.") from None
    return cast


def _model_stages(rubric: Rubric, critic: CriticKind, cast: Mapping[str, Model]) -> list[Stage]:
    stages: list[Stage] = []
    if rubric.verification and "verifier" in cast:
        stages.append(ClaimVerifier(rubric, rubric.verification, cast["verifier"]))
    if critic != "model":
        return stages
    scorer: Stage
    if panel := rubric.panel:
        members = {each.name: RubricCritic(rubric, cast[each.role], each.focus) for each in panel.members}
        scorer = PanelCritic(rubric, members, panel.needed)
    else:
        scorer = RubricCritic(rubric, cast["critic"])
    repeats = rubric.gate.repeats if rubric.critic_criteria else 1
    return [*stages, Repeated(scorer, repeats) if repeats > 1 else scorer]


def _setup(rubric: Rubric, cast: Mapping[str, Model], commands: Mapping[str, Command]) -> Setup:
    scripted = any(getattr(model, "scripted", False) for model in cast.values())
    panel = rubric.panel if "reviser" in cast else None
    prompts = [role.rpartition(" ")[2] for role in cast]
    prompts += ["repair"] if cast.keys() - {"writer"} else []
    prompts += ["panellist"] if panel and any(member.focus for member in panel.members) else []
    return Setup(
        rubric=rubric.name,
        rubric_version=rubric.version,
        max_revisions=rubric.limits.max_revisions,
        models={role: model.name for role, model in cast.items()},
        prompts=prompt_hashes(*prompts),
        scripted=scripted,
        scope=rubric.scope.edits,
        max_change=rubric.scope.max_change,
        max_tokens=rubric.limits.max_tokens,
        max_cost=rubric.limits.max_cost,
        max_seconds=rubric.limits.max_seconds,
        release=rubric.release,
        trust_bar=rubric.trust_bar,
        gate="pairwise" if "judge" in cast else "score",
        quorum=panel.needed if panel else None,
        outside_checks={name: content_id(each.command, each.file) for name, each in commands.items()},
        warnings=() if scripted else _warnings(cast),
    )


def _warnings(cast: Mapping[str, Model]) -> tuple[str, ...]:
    authors = {role: cast[role].name for role in ("writer", "reviser") if role in cast}
    return tuple(
        f"The {role}, {model.name}, is also the {shared}, and may favour its own work."
        for role, model in cast.items()
        if role == "judge" or role.endswith("critic")
        if (shared := " and the ".join(author for author, name in authors.items() if name == model.name))
    )
