"""Draws the form for model settings, and the state of the connection."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, get_args

import streamlit as st

from components.common.escaping import catch_errors, escape_markdown
from components.settings.price_form import PriceForm
from redraft.records.provider_presets import PROVIDERS
from redraft.records.settings import (
    MAX_CONCURRENCY,
    MAX_TIMEOUT,
    Connection,
    Effort,
    LocalState,
    ModelSettings,
    OutsideChecks,
    Probe,
)
from redraft.records.wording import format_count

_KEYS = {
    "settings": "Uses the key typed here, until the server stops.",
    "environment": "Uses the key in `OPENAI_API_KEY`.",
    None: "Sends no key.",
}
_ROLES = {
    "verifier": "Checks one claim against one passage in each call, so a cheap model will do.",
    "judge": "Says which of two drafts is better, where a rubric asks for that.",
}
_LOCAL = {
    "not_installed": ':gray-badge[Not installed] &nbsp; Run `pip install "redraft[local]"` on the server.',
    "not_downloaded": ":orange-badge[Not downloaded] &nbsp; The first run with the local critic fetches it.",
    "ready": ":green-badge[Ready] &nbsp; It runs on this machine, with no key. Choose it on New run.",
}
_EXAMPLE = """\
[checks.lint]
command = ["ruff", "check", "draft.py"]
file = "draft.py"
timeout = 30"""


class SettingsInput(NamedTuple):
    fields: Mapping[str, object]
    """The fields of `ModelSettings` but the prices, not yet validated."""
    prices: PriceForm
    key: str
    test: bool


def connection_note(connection: Connection) -> bool:
    """Draw the connection's state, and return whether the user asked to forget the typed key."""
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        if connection.configured:
            where = f"**{escape_markdown(connection.model)}** at {escape_markdown(connection.address)}"
            note = f":blue-badge[Model set] &nbsp; {where}. {_KEYS[connection.key_from]}"
        else:
            note = (
                ":gray-badge[No model] &nbsp; Drafts are checked and mended by code alone. "
                "To have a model read them too, choose a provider."
            )
        if connection.key_withheld:
            note += " The key in `OPENAI_API_KEY` is for another endpoint, so it is not sent."
        st.markdown(note, width="stretch")
        return connection.key_from == "settings" and st.button("Forget the key")


def provider_choice(saved: ModelSettings, edition: int) -> tuple[ModelSettings, str]:
    """Draw the choice of provider, and return the settings that the form should start from, with its name."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox(
            "Connect to",
            list(PROVIDERS),
            None,
            key=f"provider_{edition}",
            placeholder="Choose a provider",
            width=320,
        )
        if name is None:
            return saved, ""
        url, advice, concurrency, timeout = PROVIDERS[name]
        st.caption(advice)
    return saved.model_copy(
        update={"base_url": url or None, "concurrency": concurrency, "timeout": timeout}
    ), name


def own_endpoints_section(
    saved: ModelSettings,
    roles: Sequence[str],
    save: Callable[[str, str, str, str], None],
    remove: Callable[[str], None],
) -> None:
    with st.expander("A role at another endpoint", expanded=bool(saved.endpoints)):
        st.caption("A critic of another family than the writer's is less likely to share its blind spots.")
        for model, url in saved.endpoints.items():
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f"**{escape_markdown(model)}** at {escape_markdown(url)}", width="content")
                st.button(
                    "Remove", key=f"remove_endpoint_{model}", on_click=catch_errors()(remove), args=(model,)
                )
        with (
            st.form(f"own_endpoint_{st.session_state.get('endpoints_saved', 0)}", border=False),
            st.container(horizontal=True, vertical_alignment="bottom"),
        ):
            role = st.selectbox("Role", roles, roles.index("critic"), format_func=str.title, width=130)
            urls = [each.url for each in PROVIDERS.values() if each.url]
            address = st.selectbox(
                "Its address", urls, None, accept_new_options=True, placeholder="Choose or type one"
            )
            name, key = (
                st.text_input("Its model", width=200),
                st.text_input("Its key", type="password", width=200),
            )
            pressed = st.form_submit_button("Use it")
        if pressed:
            with catch_errors():
                save(role, name, address or "", key)
                # A new form, so that the key leaves the page. After an error, what was typed stays.
                st.session_state["endpoints_saved"] = st.session_state.get("endpoints_saved", 0) + 1
                st.rerun()


def settings_form(
    saved: ModelSettings, connection: Connection, models: Mapping[str, str], local: LocalState, edition: str
) -> SettingsInput | None:
    """Draw the form, and return what was entered once it is submitted.

    A new `edition` starts the form afresh from what is saved, with the key's field empty.
    """
    with st.form(f"models_{edition}", border=False):
        left, right = st.columns(2, border=True)
        with left:
            fields, key = _edit_endpoint(saved, connection)
        with right:
            fields |= _edit_model(saved, connection)
        with st.expander("Prices"):
            prices = PriceForm(saved, connection.model, list(models.values()))
        with st.expander("A model for each role", expanded=bool(saved.roles)):
            fields |= _edit_roles(saved, list(models))
        with st.expander("The local critic, which needs no key"):
            fields |= _edit_local_model(saved, local)
        with st.container(horizontal=True):
            save = st.form_submit_button("Save", type="primary")
            test = st.form_submit_button("Save and test the connection", icon=":material/network_check:")
    return SettingsInput(fields, prices, key, test) if save or test else None


def _edit_endpoint(saved: ModelSettings, connection: Connection) -> tuple[dict[str, object], str]:
    st.subheader("Endpoint", anchor=False)
    hint = "Empty: OPENAI_BASE_URL, else OpenAI" if saved.base_url else connection.address
    url = st.text_input("Base URL", saved.base_url or "", placeholder=hint)
    key = st.text_input("API key", type="password", placeholder="Unchanged" if connection.key_from else None)
    st.caption(
        "A key typed here is held only in the server's memory: it is never saved, and is gone after a "
        "restart. It goes only to the base URL that it was typed with."
    )
    return {"base_url": url.strip() or None}, key


def _edit_model(saved: ModelSettings, connection: Connection) -> dict[str, object]:
    st.subheader("Model", anchor=False)
    model = st.text_input(
        "Default model",
        saved.model or "",
        placeholder=connection.model,
        help="Testing the connection lists the models that the endpoint serves.",
    )
    efforts = get_args(Effort)
    effort = st.selectbox(
        "Reasoning effort",
        efforts,
        efforts.index(saved.effort) if saved.effort else None,
        placeholder="The usual one for each model",
    )
    left, right = st.columns(2)
    return {
        "model": model.strip() or None,
        "effort": effort,
        "concurrency": left.number_input("Runs at a time", 1, MAX_CONCURRENCY, saved.concurrency),
        "timeout": right.number_input("Seconds for a call", 1, MAX_TIMEOUT, saved.timeout),
    }


def _edit_roles(saved: ModelSettings, roles: Sequence[str]) -> dict[str, object]:
    st.caption("A critic tends to favour its own model's work. A rubric's models come before these.")
    cells = [cell for _ in roles[::3] for cell in st.columns(3)]
    names = {
        role: cell.text_input(
            role.title(), saved.roles.get(role, ""), placeholder="The default model", help=_ROLES.get(role)
        ).strip()
        for role, cell in zip(roles, cells, strict=False)
    }
    return {"roles": {role: name for role, name in names.items() if name}}


def _edit_local_model(saved: ModelSettings, local: LocalState) -> dict[str, object]:
    field, state = st.columns([1, 2], vertical_alignment="bottom", gap="medium")
    choices = dict.fromkeys([*local.offered, saved.local_model or local.model])
    name = field.selectbox(
        "Local critic's model",
        choices,
        list(choices).index(saved.local_model) if saved.local_model else None,
        lambda each: local.offered.get(each, each),
        placeholder=local.offered.get(local.model, local.model),
        accept_new_options=True,
        help="Or type an entailment (NLI) model's name on Hugging Face, or a folder on the server. "
        "Text in other languages than English is read by a multilingual model.",
    )
    state.markdown(_LOCAL[local.state])
    return {"local_model": (name or "").strip() or None}


def outside_checks_note(checks: OutsideChecks) -> None:
    st.caption(
        "Commands, such as a test suite, whose failure overrides any model. They cannot be set from a "
        f"browser: whoever runs the server defines them in {escape_markdown(checks.file)}."
        + ("" if checks.timeouts else " It has none yet. For example:")
    )
    for name, seconds in checks.timeouts.items():
        st.markdown(f":green-badge[{escape_markdown(name)}] may take {seconds:g} s")
    if not checks.timeouts:
        st.code(_EXAMPLE, language="toml", width="content")


def probe_results(probes: Sequence[Probe], served: Sequence[str]) -> None:
    for probe in probes:
        show, icon = (st.success, "check") if probe.worked else (st.error, "error")
        show(escape_markdown(probe.detail), icon=f":material/{icon}:")
    if served:
        with st.expander(
            f"This endpoint serves {format_count(len(served), 'model')}",
            expanded=not all(each.worked for each in probes),
        ):
            st.text(", ".join(served[:1000]))
