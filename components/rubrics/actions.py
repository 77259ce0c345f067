"""Draws the controls that start a trial, and that put a version in use."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import streamlit as st

from components.common.escaping import catch_errors, escape_markdown, show_error
from redraft.errors import RedraftError
from redraft.records.job import Progress
from redraft.records.versions import RECORDED, CostEstimate

CRITICS = {
    RECORDED: "Recorded scores",
    "local": "Checks and a local model",
    "checks": "Checks only",
    "verifier": "Checks and a verifier",
    "model": "Checks and a model",
}


class PricedJob(NamedTuple):
    """A job that may cost money, with the functions that estimate and start it."""

    key: str
    """An id that changes with whatever the cost depends on."""
    estimate: Callable[[], CostEstimate]
    start: Callable[[], None]


def critic_choice(kinds: Sequence[str], recorded: str | None, batch: str) -> str:
    labels: Mapping[str, str] = CRITICS | {RECORDED: f"Recorded scores of {recorded}"}
    return st.selectbox(
        "Judged by",
        [*([RECORDED] if recorded else []), *kinds],
        format_func=lambda kind: labels.get(kind, kind.capitalize()),
        key=f"judge_{batch}",
        help="Recorded scores cost nothing, and can try only thresholds and the least severity.",
    )


def priced_button(label: str, offer: PricedJob, *, disabled: bool = False, hint: str | None = None) -> None:
    """Draw a button that starts a free job at once, or shows a paid job's cost and asks again."""
    try:
        if st.button(label, disabled=disabled, help=hint, width="stretch"):
            with st.spinner("Counting the calls"):
                estimate = offer.estimate()
            st.session_state["quote"] = (offer.key, estimate)
            if not estimate.calls:
                _start_job(offer)
        quoted, estimate = st.session_state.get("quote", (None, None))
        if quoted == offer.key and not disabled:
            st.info(escape_markdown(f"This takes {estimate}"), icon=":material/payments:")
            if st.button("Make the calls", type="primary", key=f"pay_{offer.key}"):
                _start_job(offer)
    except RedraftError as error:
        show_error(error)


def _start_job(offer: PricedJob) -> None:
    del st.session_state["quote"]
    offer.start()
    st.session_state["awaited"] = True
    st.rerun()


def job_card(read: Callable[[], Progress], cancel: Callable[[], None], barred: str | None) -> None:
    """Draw the running job's progress, and rerun the page when it ends."""

    @st.fragment(run_every=1)
    @catch_errors()
    def card() -> None:
        if not (work := read()).running:
            st.rerun()
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            count = f": {work.done:,} of {work.total:,}" if work.total > 1 else ""
            st.progress(work.done / (work.total or 1), f"{work.step}{count}")
            if st.button("Cancel", disabled=bool(barred), help=barred):
                cancel()

    card()


def sign_off_form(
    label: str,
    key: str,
    name: str,
    act: Callable[[str, str], object],
    *,
    must_say_why: bool,
    name_is_fixed: bool,
) -> None:
    """Draw a form for a name and a reason, and call `act` with both when it is submitted."""
    with st.form(key, border=False, enter_to_submit=False):
        who, why, go = st.columns([2, 4, 2], vertical_alignment="bottom")
        by = who.text_input("Your name", name, max_chars=200, key=f"by_{key}", disabled=name_is_fixed)
        reason = why.text_input(
            "Reason" if must_say_why else "Reason, if any", max_chars=2_000, key=f"why_{key}"
        )
        pressed = go.form_submit_button(
            label, type="secondary" if must_say_why else "primary", width="stretch"
        )
    if pressed:
        try:
            act(by, reason)
        except RedraftError as error:
            show_error(error)
        else:
            st.rerun()
