"""The same labelling job as a plain Streamlit page: a key presses a button, and the script runs again."""

import json
import os
from pathlib import Path

import streamlit as st

HOME = Path(os.environ["REDRAFT_HOME"])


@st.cache_resource
def runs():
    return [json.loads(line) for line in (HOME / "runs.jsonl").read_bytes().splitlines()]


def decide(action):
    with (HOME / "decisions.jsonl").open("a") as file:
        print(json.dumps({"run": runs()[st.session_state.at]["id"], "action": action}), file=file, flush=True)
        os.fsync(file.fileno())
    st.session_state.at += 1


st.set_page_config(layout="wide")
run = runs()[st.session_state.setdefault("at", 0)]
draft, revision = run["rounds"]
with st.container(horizontal=True):
    for key, action in (("1", "Accept"), ("2", "Reject")):
        st.button(action, shortcut=key, on_click=decide, args=(action,))
left, middle, right = st.columns(3)
left.text(draft["draft"])
middle.text(revision["draft"])
right.text("\n\n".join(f"{each['quote']}\n{each['problem']}" for each in draft["findings"]))
# Last, so that the rest of the item has arrived when this changes.
right.container(key="item").text(run["id"])
