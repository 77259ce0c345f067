"""Builds a run's writer, critic, reviser and tiebreak, and the `Setup` that records them."""

from collections.abc import Mapping
from dataclasses import dataclass

from redraft.critics import Critic, Pipeline
from redraft.critics.operator_commands import Command, find_command
from redraft.critics.pairwise import PairwiseJudge
from redraft.critics.protocol import Stage
from redraft.critics.stages.command import OutsideCheck
from redraft.critics.stages.local_verifier import EntailmentModels, LocalVerifier
from redraft.critics.stages.model_verifier import ClaimVerifier
from redraft.critics.stages.panel import PanelCritic
from redraft.critics.stages.repeated import RepeatedStage
from redraft.critics.stages.rubric import RubricCritic
from redraft.errors import RedraftError
from redraft.loop.gate import ByJudge, ByScore, Tiebreak
from redraft.loop.writer_reviser import ClaimRemover, ModelReviser, ModelWriter, Reviser, RuleReviser, Writer
from redraft.models import ChatModel
from redraft.models.local import model as local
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
    """The reviser that removes claims which a model verifier ruled unsupported. It goes first."""

    @property
    def critic_name(self) -> str:
        return self.critic.name


def model_roles(rubric: Rubric, critic: CriticKind) -> list[str]:
    """Return the roles that take a model. A panel member with its own has the role `NAME critic`."""
    if critic != "model":
        return ["writer", "verifier"] if critic == "verifier" else ["writer"]
    critics = dict.fromkeys(member.role for member in rubric.panel.members) if rubric.panel else ["critic"]
    verifier = ["verifier"] if rubric.verification else []
    return ["writer", *critics, "reviser", *verifier, *(["judge"] if rubric.gate.by == "pairwise" else [])]


def build_roles(
    rubric: Rubric,
    critic: CriticKind,
    models: Mapping[str, ChatModel],
    local_model: str | None = None,
    *,
    improve: bool = False,
) -> Roles:
    """Return the roles for a run, from the model for each of `model_roles`.

    The writer may be left out where every task has a draft, and the reviser to have the rules revise. A
    reviser or a judge may join any critic. `improve` records that the baseline's prompt is used too.
    """
    needed = model_roles(rubric, critic)
    if critic not in WITHOUT_ENDPOINT and not models:
        raise RedraftError(f"The {critic} critic needs a model. Configure one, or use the checks critic.")
    if lacking := next((role for role in needed if role not in {*models, "writer", "reviser"}), None):
        raise RedraftError(f"The rubric needs a model for the {lacking}. Give one.")
    if critic in ("local", "verifier") and rubric.verification is None:
        raise RedraftError(f"The rubric {rubric.name} has no [verification] table. Add one.")
    role_models = {role: models[role] for role in (*needed, "reviser", "judge") if role in models}
    commands = {name: find_command(name) for name in rubric.outside_checks}
    outside = [OutsideCheck(rubric, name, command) for name, command in commands.items()]
    local_name, verifier = local.english_model_name(local_model) if critic == "local" else None, None
    if local_name and rubric.verification:
        readers = EntailmentModels(
            local.get_local_model(local_name), local.get_local_model(local.multilingual_model_name())
        )
        verifier = LocalVerifier(rubric, rubric.verification, readers)
    # Without a model critic the score has no noise, so any gain is real.
    by_score = ByScore(rubric.limits.min_gain if critic == "model" else 0)
    return Roles(
        writer=ModelWriter(rubric, role_models["writer"]) if "writer" in role_models else None,
        critic=Pipeline(rubric, outside, _build_model_stages(rubric, critic, role_models), verifier),
        reviser=ModelReviser(rubric, role_models["reviser"])
        if "reviser" in role_models
        else RuleReviser(rubric),
        tiebreak=ByJudge(PairwiseJudge(rubric, role_models["judge"])) if "judge" in role_models else by_score,
        setup=_record_setup(rubric, critic, role_models, commands, local_name, improve),
        remover=ClaimRemover(rubric) if "verifier" in role_models else None,
    )


def _build_model_stages(rubric: Rubric, critic: CriticKind, cast: Mapping[str, ChatModel]) -> list[Stage]:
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
    return [*stages, RepeatedStage(scorer, repeats) if repeats > 1 else scorer]


def _record_setup(
    rubric: Rubric,
    critic: CriticKind,
    cast: Mapping[str, ChatModel],
    commands: Mapping[str, Command],
    local_model: str | None,
    improve: bool,
) -> Setup:
    scripted = any(getattr(model, "scripted", False) for model in cast.values())
    panel = rubric.panel if critic == "model" else None
    prompts = [role.rpartition(" ")[2] for role in cast]
    prompts += ["repair"] if cast.keys() - {"writer"} else []
    prompts += ["panellist"] if panel and any(member.focus for member in panel.members) else []
    prompts += ["absent", "hints"] if critic == "model" else []
    prompts += ["edits"] if "reviser" in cast else []
    prompts += ["style_critic"] if rubric.style_guide and critic == "model" else []
    prompts += ["style_author"] if rubric.style_guide and cast.keys() & {"writer", "reviser"} else []
    prompts += ["improve"] if improve else []
    return Setup(
        rubric=rubric.name,
        rubric_version=rubric.version,
        max_revisions=rubric.limits.max_revisions,
        models={role: model.name for role, model in cast.items()}
        | ({"local": local_model} if local_model else {}),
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
        warnings=() if scripted else _warn_of_self_review(cast),
    )


def _warn_of_self_review(cast: Mapping[str, ChatModel]) -> tuple[str, ...]:
    authors = {role: cast[role].name for role in ("writer", "reviser") if role in cast}
    return tuple(
        f"The {role}, {model.name}, is also the {shared}, and may favour its own work."
        for role, model in cast.items()
        if role == "judge" or role.endswith("critic")
        if (shared := " and the ".join(author for author, name in authors.items() if name == model.name))
    )
