"""Shows the desk, where a person reads a draft and its critique and says whether the critic was right."""

import streamlit as st

from components.common.controls import empty_state
from components.common.identity import name_form
from components.desk import desk
from services.access.acting import current_person
from services.analysis.facts import selectable_batches
from services.desk.session import browser_scope
from services.labelling.names import MAX_NAME
from services.workspace import current
from web import identity

workspace, name = current(), identity.name()

if not (batches := selectable_batches(workspace, st.query_params.get("batch"))):
    st.title("Desk", anchor=False)
    empty_state(
        "Nothing to review yet",
        "Start a run or import your own. Each draft then comes here beside its revision and its critique, "
        "and one key records whether the critic was right.",
    )
elif name is None:
    st.title("Who is reviewing?", anchor=False)
    st.markdown("Your decisions are stored under your name, so that colleagues can tell them from their own.")
    name_form(None, MAX_NAME, identity.set_name)
else:
    who = current_person()
    if desk(batches, name, browser_scope(workspace), who.role if who else None):
        st.dialog("Who is reviewing?")(name_form)(name, MAX_NAME, identity.set_name)
