"""Which endpoint and models runs use, what they cost, and the API's tokens."""

import streamlit as st

from components.model_settings import connection_note, outside_checks_note, probe_results, settings_form
from components.text import problem
from components.tokens import new_secret, token_form, token_list
from redraft.errors import RedraftError
from services import settings
from services.access import tokens
from services.workspace import current

workspace = current()
connection = settings.connection(workspace)

st.title("Settings", anchor=False)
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
    if (name := token_form(tokens.MAX_NAME)) is not None:
        new_secret(tokens.create(workspace, name))
except RedraftError as error:
    problem(error)
if revoked := token_list(tokens.listed(workspace)):
    tokens.revoke(workspace, revoked.name)
    st.rerun()
