"""Draws the progress of an experiment that is running, or that stopped early."""

from typing import Literal

import streamlit as st

from components.common.escaping import escape_markdown
from redraft.records.experiment import Experiment, ExperimentProgress
from redraft.records.wording import format_count


def progress_card(
    experiment: Experiment, state: ExperimentProgress, barred: str | None
) -> Literal["cancel", "resume"] | None:
    """Draw the card, and return what was pressed. A finished experiment has no card."""
    if not state.running and state.done >= state.total:
        return None
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(
                f"{_badge(state)} &nbsp; {state.done:,} of {state.total:,} runs finished", width="stretch"
            )
            if state.running:
                pressed = st.button("Cancel", disabled=state.cancelling or bool(barred), help=barred)
            else:
                pressed = st.button(
                    f"Resume {format_count(state.total - state.done, 'run')}",
                    key="resume",
                    disabled=bool(barred),
                    help=barred,
                )
        if state.error:
            st.markdown(f":red[:material/error:] {escape_markdown(state.error)}")
        if state.running:
            for arm in experiment.arms:
                done = min(state.finished[arm.kind], state.tasks)
                st.progress(done / state.tasks, f"{arm.title}: {done:,} of {state.tasks:,}")
            st.caption("You can close this tab: the experiment carries on. The results appear when it stops.")
    return ("cancel" if state.running else "resume") if pressed else None


def _badge(state: ExperimentProgress) -> str:
    if state.running:
        return ":orange-badge[Waiting for calls under way]" if state.cancelling else ":blue-badge[Running]"
    return ":orange-badge[Stopped early]"
