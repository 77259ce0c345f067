"""The desk: read a draft and its critique, and say whether the critic was right."""

import streamlit as st

from components.controls import empty_state
from components.desk import desk
from services.desk.sitting import browser_scope, default_reviewer
from services.workspace import current

workspace = current()

if batches := workspace.batch_names():
    desk(batches, default_reviewer(), browser_scope(workspace))
else:
    st.title("Desk", anchor=False)
    empty_state(
        "Nothing to review yet",
        "Start a run or import your own. Each draft then comes here beside its revision and its critique, "
        "and one key records whether the critic was right.",
    )
