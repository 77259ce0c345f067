"""Asks before a page shows verdicts on drafts that wait for the reader's blind label."""

from collections import Counter
from collections.abc import Collection

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from redraft.records.wording import format_count

_AGREED = "spoil_audit"


def withhold_runs(awaited: Collection[tuple[str, str]], consequence: str) -> Collection[tuple[str, str]]:
    """Return those of the runs, named by batch and id, that the reader has not agreed to see.

    If there are any, this says so, with the `consequence`, and offers the audit first.
    """
    agreed: set[str] = st.session_state.setdefault(_AGREED, set())
    if not (runs := {each for each in awaited if each[0] not in agreed}):
        return runs
    with audit_notice(runs, consequence):
        st.button(
            "Show anyway",
            on_click=agreed.update,
            args=({batch for batch, _ in runs},),
            help="Someone else will then have to label those that you see.",
        )
    return runs


def audit_notice(runs: Collection[tuple[str, str]], consequence: str) -> DeltaGenerator:
    """Say that the runs wait for the reader's blind label, and return the box for more to be added."""
    box = st.container(border=True, horizontal=True, vertical_alignment="center")
    box.markdown(
        f":material/visibility_off: **An audit is waiting for your blind label on "
        f"{format_count(len(runs), 'run')}.** {consequence}",
        width="stretch",
    )
    query = {"batch": Counter(batch for batch, _ in runs).most_common(1)[0][0], "mode": "audit"}
    box.page_link("pages/review.py", label="Audit first", icon=":material/fact_check:", query_params=query)
    return box
