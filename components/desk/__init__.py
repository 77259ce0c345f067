"""The desk: one component, whose scripts and styles are the files in `assets/`."""

from collections.abc import Sequence

import streamlit as st

from redraft.records.access import TeamRole

# Streamlit runs a component's script from a blob: address, where it cannot import its neighbours.
_LOADER = """
export default function (component) {
  const report = (reviewer) => component.setTriggerValue("reviewer", reviewer);
  const desk = import(new URL("desk/assets/main.js", document.baseURI).href);
  desk.then(({ mount }) => mount(component.parentElement, component.data, report));
  return () => desk.then(({ unmount }) => unmount(component.parentElement));
}
"""


def desk(batches: Sequence[str], reviewer: str, scope: str, role: TeamRole | None) -> str | None:
    """The batch, mode, run and reviewer are read from the page's address; these are the fallbacks.

    With a `role`, the reviewer is signed in. Gives the reviewer's new name, if it has just changed.
    """
    component = st.components.v2.component("desk", js=_LOADER)
    data = {"batches": list(batches), "reviewer": reviewer, "scope": scope, "role": role}
    renamed: str | None = component(key="desk", data=data, on_reviewer_change=lambda: None).reviewer
    return renamed
