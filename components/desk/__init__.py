"""The desk: one component, whose scripts and styles are the files in `assets/`."""

from collections.abc import Sequence

import streamlit as st

from components.charts.lazy_scripts import list_scripts
from redraft.records.access import TeamRole

# Streamlit runs a component's script from a blob: address, where it cannot import its neighbours.
_LOADER = """
export default function (component) {
  const rename = () => component.setTriggerValue("rename", true);
  const desk = import(new URL("desk/assets/main.js", document.baseURI).href);
  desk.then(({ mount }) => mount(component.parentElement, component.data, rename));
  return () => desk.then(({ unmount }) => unmount(component.parentElement));
}
"""


def desk(batches: Sequence[str], reviewer: str, scope: str, role: TeamRole | None) -> bool:
    """Draw the desk, and return whether the reviewer has asked to change their name.

    The batch, mode and run are read from the page's address. With a `role`, the reviewer is signed in.
    """
    component = st.components.v2.component("desk", js=_LOADER)
    data = {
        "batches": list(batches),
        "reviewer": reviewer,
        "scope": scope,
        "role": role,
        "preload": list_scripts("PlotlyChart", "Selectbox", "DownloadButton", "PageLink"),
    }
    return bool(component(key="desk", data=data, on_rename_change=lambda: None).rename)
