"""Draws the API tokens on Settings."""

from collections.abc import Sequence

import streamlit as st

from components.common.escaping import escape_markdown
from redraft.records.access import Token

_EXPIRY_DAYS = (0, 7, 30, 90, 365)


def token_form(most: int, turn: int) -> tuple[str, int | None] | None:
    """Draw the form, and once it is submitted return the token's name and how many days it lasts."""
    st.subheader("API tokens", anchor=False)
    st.caption(
        "A token lets a program send runs and traces, and read every decision. "
        "With no token, the API is closed."
    )
    with (
        st.form(f"new_token_{turn}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        name = st.text_input("Token name", placeholder="Who uses it", max_chars=most, width=320)
        days = st.selectbox(
            "Expires", _EXPIRY_DAYS, format_func=lambda n: f"In {n} days" if n else "Never", width=160
        )
        return (name, days or None) if st.form_submit_button("Create token", icon=":material/key:") else None


def token_list(tokens: Sequence[Token]) -> Token | None:
    """Draw the tokens, and return the one to revoke, if any."""
    chosen = None
    for token in tokens:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            about = f"made {token.created[:10]}, {token.term}"
            st.markdown(f"**{escape_markdown(token.name)}** &nbsp; :gray[{about}]", width="stretch")
            if st.session_state.get("revoking") != token:
                st.button("Revoke", key=f"revoke {token.name}", on_click=_set_revoking, args=(token,))
                continue
            st.markdown("Programs that use it stop working at once.", width="content")
            if st.button("Revoke for good", type="primary"):
                chosen = token
            st.button("Keep", on_click=_set_revoking, args=(None,))
    return chosen


def _set_revoking(token: Token | None) -> None:
    st.session_state["revoking"] = token
