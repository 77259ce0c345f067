"""Which endpoint and models runs use, what they cost, the team, and the API's tokens."""

from collections.abc import Callable
from functools import partial
from urllib.parse import urlsplit

import streamlit as st

from components.model_settings import connection_note, outside_checks_note, probe_results, settings_form
from components.team import invitation_form, locked, member_list, new_link
from components.text import problem
from components.tokens import new_secret, token_form, token_list
from redraft.errors import RedraftError
from services import settings
from services.access import acting, team, tokens
from services.workspace import current

workspace = current()
connection = settings.connection(workspace)


def attempt(change: Callable[..., None], *arguments: str) -> None:
    """For callbacks, which run before the page and outside its handling of errors."""
    try:
        change(workspace, *arguments)
    except RedraftError as error:
        problem(error)


def show_team() -> None:
    who = acting.person()
    invited, shown = invitation_form(team.MAX_NAME, acting.guarded()), st.container()
    actions = partial(attempt, team.change_role), partial(attempt, team.revoke)
    if invited := member_list(team.members(workspace), who.name if who else None, *actions) or invited:
        page = urlsplit(st.context.url or "")
        link = team.invite(workspace, *invited, f"{page.scheme}://{page.netloc}")
        st.session_state["new_link"] = (invited.name, link)
        st.rerun()
    if made := st.session_state.pop("new_link", None):
        with shown:
            new_link(made[0], made[1], team.LINK_DAYS)


st.title("Settings", anchor=False)
if why := acting.refusal("admin"):
    locked("Models, the team and API tokens", why)
    st.stop()
if connection_note(connection):
    settings.forget_key(workspace)
    st.rerun()

edition = st.session_state.setdefault("settings_edition", 0)
names, local = settings.model_names(workspace), settings.local_state(workspace)
if entered := settings_form(settings.saved(workspace), connection, names, local, edition):
    settings.save(workspace, entered.fields, entered.key)
    st.session_state.update(settings_edition=edition + 1, just_saved="test" if entered.test else "save")
    st.rerun()

# Taken out of the state first, so that no rerun repeats the test's calls.
match st.session_state.pop("just_saved", None):
    case "test":
        with st.spinner("Asking each model for one word"):
            probes = settings.probe_models(workspace)
        probe_results(probes)
    case "save":
        st.success("Saved. Batches that have begun keep their models.", icon=":material/check:")

try:
    outside_checks_note(settings.outside_checks(workspace))
except RedraftError as error:
    problem(error)

try:
    show_team()
except RedraftError as error:
    problem(error)

try:
    if (name := token_form(tokens.MAX_NAME)) is not None:
        new_secret(tokens.create(workspace, name))
except RedraftError as error:
    problem(error)
if revoked := token_list(tokens.listed(workspace)):
    tokens.revoke(workspace, revoked.name)
    st.rerun()
