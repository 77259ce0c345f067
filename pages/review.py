"""The desk: read a draft and its critique, and say whether the critic was right."""

import streamlit as st

from components.controls import empty_state
from components.desk import desk
from services.access.acting import person
from services.desk.sitting import browser_scope
from services.facts import listed_batches
from services.workspace import current
from web import identity

workspace = current()

if batches := listed_batches(workspace, st.query_params.get("batch")):
    who = person()
    if renamed := desk(batches, identity.reviewer(), browser_scope(workspace), who.role if who else None):
        identity.remember(renamed)
    elif "reviewer" in st.query_params:
        identity.remember(identity.reviewer())
else:
    st.title("Desk", anchor=False)
    empty_state(
        "Nothing to review yet",
        "Start a run or import your own. Each draft then comes here beside its revision and its critique, "
        "and one key records whether the critic was right.",
    )
