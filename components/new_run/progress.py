"""A batch's progress, and the way on from it."""

from typing import Literal

import streamlit as st

from components.text import counted, plain
from redraft.records.job import Progress
from redraft.records.wording import stop_label

_STEPS_SHOWN = 3


def progress_card(progress: Progress, run: str | None) -> Literal["cancel", "resume"] | None:
    """Gives what was pressed. `run` is the one that the desk should open at."""
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{plain(progress.batch)}** &nbsp; {_state(progress)}", width="stretch")
            _links(progress.batch, run)
            order = _order(progress)
        done = progress.stopped if progress.running else progress.total - progress.resumable
        stops = [
            f"{plain(stop_label(reason))}: {runs:,}" for reason, runs in progress.stops.items() if reason
        ]
        st.progress(done / progress.total, " · ".join([f"{done:,} of {progress.total:,} done", *stops]))
        for title, step in progress.steps[:_STEPS_SHOWN]:
            st.caption(f"{plain(step)}: {plain(title)}")
        if progress.error:
            st.markdown(f":red[:material/error:] {plain(progress.error)}")
    return order


def _state(progress: Progress) -> str:
    if progress.running:
        return ":orange-badge[Waiting for calls under way]" if progress.cancelling else ":blue-badge[Running]"
    if None in progress.stops:
        return ":orange-badge[Interrupted]"
    return ":orange-badge[Stopped early]" if progress.resumable else ":green-badge[Finished]"


def _links(batch: str, run: str | None) -> None:
    desk = {"batch": batch} | ({"run": run} if run else {})
    st.page_link(
        "pages/review.py", label="Open on the desk", icon=":material/rate_review:", query_params=desk
    )
    st.page_link(
        "pages/overview.py", label="Chart it", icon=":material/monitoring:", query_params={"batch": batch}
    )


def _order(progress: Progress) -> Literal["cancel", "resume"] | None:
    if progress.running:
        pressed = st.button("Cancel", key=f"cancel_{progress.batch}", disabled=progress.cancelling)
        return "cancel" if pressed else None
    label = f"Resume {counted(progress.resumable, 'run')}"
    return "resume" if progress.resumable and st.button(label, key=f"resume_{progress.batch}") else None
