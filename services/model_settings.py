"""Resolves model settings: what was saved in Settings, or else the environment.

Keys stay in this process's memory.
"""

import os
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import get_args

from pydantic import ValidationError

from redraft.critics.operator_commands import load_operator_commands, operator_file
from redraft.critics.protocol import Context
from redraft.critics.stages.rubric import RubricCritic
from redraft.errors import RedraftError
from redraft.models import ChatMessage, Endpoint, ModelError, Request, connect
from redraft.models.endpoint import OPENAI_URL, default_url, environment_key
from redraft.models.local import files as local_files
from redraft.models.local import model as local
from redraft.models.openai_model import list_served_models
from redraft.models.schemas import object_of, one_of
from redraft.records import Assessment, Rubric, Source, Task
from redraft.records.cost import Prices
from redraft.records.rubric import Role
from redraft.records.settings import PRICE_LABELS, Connection, LocalState, ModelSettings, OutsideChecks, Probe
from redraft.rubrics import DEFAULT_RUBRIC, load_rubric
from redraft.validation_messages import describe_form_error
from services.access.acting import require
from services.workspace import Workspace

DEFAULT_MODEL = "gpt-6-luna"
DEFAULT_EFFORT = "none"
"""The default model's effort. With reasoning on, it costs more and refuses a temperature."""
ROLES: tuple[Role, ...] = get_args(Role)
HOW_TO_CONFIGURE = "set OPENAI_API_KEY or OPENAI_BASE_URL, or use the Settings page"

_LABELS = {
    "base_url": "Base URL",
    "endpoints": "Its address",
    "concurrency": "Runs at a time",
    "timeout": "Seconds for a call",
    "effort": "Reasoning effort",
    "prices": "Prices",
    "currency": "Currency",
    **PRICE_LABELS,
}

_typed_keys: dict[tuple[Path, str], str] = {}
"""By workspace and base URL, so that changing the URL cannot send a key somewhere new."""


def load_saved(workspace: Workspace) -> ModelSettings:
    return ModelSettings.model_validate(workspace.settings.read().get("models", {}))


def load_prices(workspace: Workspace) -> Prices:
    return load_saved(workspace).prices


def save(workspace: Workspace, fields: Mapping[str, object], key: str = "") -> None:
    """Validate and save the model settings.

    `fields` are those of `ModelSettings`. An empty `key` leaves the endpoint's key as it is.
    """
    require("admin")
    try:
        settings = ModelSettings.model_validate({"endpoints": load_saved(workspace).endpoints, **fields})
    except ValidationError as error:
        raise RedraftError(f"Nothing was saved. {describe_form_error(error, _LABELS)}") from None
    if settings.local_model and settings.local_model != load_saved(workspace).local_model:
        try:
            local_files.check_name(settings.local_model)
        except RedraftError as error:
            raise RedraftError(f"Nothing was saved. {error}") from None
    workspace.create()
    with workspace.settings.editing() as state:
        state["models"] = settings.plain()
    if key.strip():
        _typed_keys[workspace.folder, _base_url(settings)] = key.strip()


def set_own_endpoint(workspace: Workspace, role: str, model: str, url: str, key: str = "") -> None:
    """Give a role a model that is served elsewhere. The key goes only to that address."""
    require("admin")
    saved, model = load_saved(workspace), model.strip()
    if not model or model == _default_model(saved):
        raise RedraftError("Nothing was saved. Name the model, which must be another than the default one.")
    save(
        workspace,
        saved.plain()
        | {"roles": saved.roles | {role: model}, "endpoints": saved.endpoints | {model: url.strip()}},
    )
    if key.strip():
        _typed_keys[workspace.folder, load_saved(workspace).endpoints[model]] = key.strip()


def remove_own_endpoint(workspace: Workspace, model: str) -> None:
    """Return the roles that had this model to the default one."""
    require("admin")
    saved = load_saved(workspace)
    roles = {role: name for role, name in saved.roles.items() if name != model}
    endpoints = {name: url for name, url in saved.endpoints.items() if name != model}
    save(workspace, saved.plain() | {"roles": roles, "endpoints": endpoints})


def forget_key(workspace: Workspace) -> None:
    require("admin")
    _typed_keys.pop((workspace.folder, _base_url(load_saved(workspace))), None)


def describe_connection(workspace: Workspace) -> Connection:
    """Describe the endpoint in use: its address, its default model and where its key comes from."""
    settings = load_saved(workspace)
    url = _base_url(settings)
    typed, inherited = _typed_keys.get((workspace.folder, url)), environment_key(url)
    return Connection(
        address=_without_secrets(url),
        model=_default_model(settings),
        key_from="settings" if typed else "environment" if inherited else None,
        key_withheld=bool(_read_env("OPENAI_API_KEY")) and not (typed or inherited),
        # A server of one's own may need no key.
        configured=bool(typed or inherited) or url != OPENAI_URL,
    )


def model_names(workspace: Workspace, rubric: Rubric | None = None) -> dict[str, str]:
    """Return each role's model: the rubric's choice, else the role's own setting, else the default."""
    settings = load_saved(workspace)
    chosen = rubric.models if rubric else {}
    names: dict[str, str] = {
        role: chosen.get(role) or settings.roles.get(role) or _default_model(settings) for role in ROLES
    }
    members = rubric.panel.members if rubric and rubric.panel else ()
    return names | {member.role: member.model for member in members if member.model}


def fallback_model() -> str:
    """Return the default model where Settings names none."""
    return _read_env("REDRAFT_MODEL") or DEFAULT_MODEL


def local_model(workspace: Workspace) -> str:
    return local.english_model_name(load_saved(workspace).local_model)


def local_state(workspace: Workspace) -> LocalState:
    name = local_model(workspace)
    if not local.is_installed():
        return LocalState(name, "not_installed", local.OFFERED)
    return LocalState(name, "ready" if local_files.find_downloaded(name) else "not_downloaded", local.OFFERED)


def outside_checks(workspace: Workspace) -> OutsideChecks:
    """Return the names and time limits of the checks in the operator's file, but never their commands."""
    path = operator_file()
    if path.exists() and path.resolve().is_relative_to(workspace.folder.resolve()):
        raise RedraftError(
            f"{path} defines commands, so it may not be inside the workspace, which the app writes to. "
            "Move it, and set REDRAFT_CHECKS to its path."
        )
    return OutsideChecks(str(path), {name: each.timeout for name, each in load_operator_commands().items()})


def resolve_endpoint(workspace: Workspace, model: str) -> Endpoint:
    workspace.settings.read_strict()  # The defaults could send text to another endpoint than was chosen.
    if not describe_connection(workspace).configured:
        raise RedraftError(f"This needs the model {model}, and no endpoint is set up: {HOW_TO_CONFIGURE}.")
    settings = load_saved(workspace)
    url = settings.endpoints.get(model) or _base_url(settings)
    return Endpoint(
        model,
        url,
        _typed_keys.get((workspace.folder, url)) or environment_key(url),
        price=settings.prices.get(model),
        timeout=settings.timeout,
        effort=settings.effort or (DEFAULT_EFFORT if model == DEFAULT_MODEL else None),
    )


def probe_models(workspace: Workspace) -> list[Probe]:
    """Test the connection, and have each model that has a role write a short critique."""
    require("admin")
    return [
        _probe(resolve_endpoint(workspace, name)) for name in dict.fromkeys(model_names(workspace).values())
    ]


def list_models(workspace: Workspace) -> list[str]:
    """Return the names of the endpoint's models, or none if it does not list them."""
    require("admin")
    return list_served_models(resolve_endpoint(workspace, _default_model(load_saved(workspace))))


def _probe(target: Endpoint) -> Probe:
    model = connect(replace(target, retries=0, max_wait=0))
    # Only a server that enforces the schema can get this reply, since the prompt does not describe it.
    schema = object_of(answer=one_of(["held"]))
    request = Request(
        role="test", messages=(ChatMessage(role="user", content="Say hello in JSON."),), reply_schema=schema
    )
    try:
        reply = model.complete(request)
    except ModelError as error:
        return Probe(target.model, False, str(error))
    is_enforced = "".join(reply.text.split()) == '{"answer":"held"}'
    task, started = Task(sources=(Source(text="The pool opens on 4 May."),)), time.monotonic()
    judged = RubricCritic(load_rubric(DEFAULT_RUBRIC), model).judge(
        task, "The pool opens on 4 May, and is free.", Assessment(), Context()
    )
    critique = (
        f"Its critique could not be used: {judged.error}"
        if judged.error
        else f"A short critique took {time.monotonic() - started:.1f} s."
    )
    held = "The server enforces the schema." if is_enforced else "The server does not enforce the schema."
    return Probe(
        target.model, True, f"{target.model} answered in {reply.call.seconds:.2f} s. {held} {critique}"
    )


def _read_env(name: str) -> str | None:
    return os.environ.get(name, "").strip() or None


def _base_url(settings: ModelSettings) -> str:
    return settings.base_url or default_url()


def _default_model(settings: ModelSettings) -> str:
    return settings.model or fallback_model()


def _without_secrets(url: str) -> str:
    scheme, slashes, rest = url.partition("?")[0].rpartition("://")
    return scheme + slashes + rest.rpartition("@")[2]
