"""Draws the webhook on Settings: its address, and how its last delivery went."""

from collections.abc import Callable

import streamlit as st

from components.common.escaping import escape_markdown
from redraft.records.webhook import WebhookState
from redraft.records.wording import format_count


def webhook_form(is_set: bool, turn: int) -> str | None:
    """Draw the form, and return the address once it is submitted."""
    st.subheader("Webhook", anchor=False)
    st.caption(
        "While the server runs, it posts each decision to this address, signed, until it gets through."
    )
    with st.form(f"webhook_{turn}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        url = st.text_input(
            "Webhook address", placeholder="https://example.com/redraft", max_chars=2000, width=496
        )
        label = "Replace the webhook" if is_set else "Set the webhook"
        return url if st.form_submit_button(label, icon=":material/webhook:") else None


def webhook_status(state: WebhookState, retry: Callable[[], None], remove: Callable[[], None]) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{escape_markdown(state.url)}**  \n{_describe_last(state)}", width="stretch")
        if state.next_try:
            st.button("Try again now", on_click=retry)
        with st.popover("Remove"):
            st.button("Stop sending decisions", type="primary", on_click=remove)


def _describe_last(state: WebhookState) -> str:
    waiting = f" Waiting: {format_count(state.waiting, 'decision')}." if state.waiting else ""
    if state.last is None:
        return f":gray[Nothing has been sent yet.{waiting}]"
    if not state.last.error:
        return f":green[Last delivered {_format_time(state.last.time)}.]{waiting}"
    again = f" Next try {_format_time(state.next_try)}." if state.next_try else ""
    why = escape_markdown(state.last.error)
    return f":red[The last delivery failed, {_format_time(state.last.time)}.] {why}{waiting}{again}"


def _format_time(time: str) -> str:
    return f"{time[:10]} {time[11:19]} UTC"
