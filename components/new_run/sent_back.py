"""Lists the texts that editors sent back, and that wait for a model."""

from collections.abc import Sequence

import streamlit as st

from components.common.escaping import escape_markdown
from redraft.records.sent_back import WaitingRequest
from redraft.records.wording import format_count

_MAX_LISTED = 50


def waiting_requests(requests: Sequence[WaitingRequest], has_model: bool) -> bool:
    """Draw the waiting requests, and return whether the button to run them was pressed."""
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            state = f"{len(requests):,} waiting" + ("" if has_model else " for a model")
            st.markdown(f"**Sent back by editors** &nbsp; :orange-badge[{state}]", width="stretch")
            if not has_model:
                st.page_link("pages/settings.py", label="Set up a model", icon=":material/settings:")
            label = f"Run {format_count(len(requests), 'request')}"
            pressed = st.button(label, key="run_sent_back", type="primary", disabled=not has_model)
        with st.container(height=220 if len(requests) > 3 else "content", border=False, gap="xsmall"):
            for request in requests[:_MAX_LISTED]:
                _draw_request(request)
            if len(requests) > _MAX_LISTED:
                st.caption(f"And {len(requests) - _MAX_LISTED:,} more. `redraft revise --list` shows all.")
    return pressed


def _draw_request(request: WaitingRequest) -> None:
    desk = {"mode": "edit", "batch": request.batch, "run": request.run}
    note = " ".join((request.note or "").split())
    note = f"{note[:200]}…" if len(note) > 200 else note
    with st.container(gap=None):
        st.page_link(
            "pages/review.py", label=escape_markdown(request.title), query_params=desk, icon=":material/undo:"
        )
        said = f"{request.reviewer}: “{note}”" if note else request.reviewer
        st.caption(escape_markdown(" · ".join(filter(None, (request.batch, said, request.broke_off)))))
