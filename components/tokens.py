"""The API tokens on Settings."""

from collections.abc import Sequence

import streamlit as st

from components.text import plain
from redraft.records.access import Token


def token_form(most: int) -> str | None:
    """The name, once a token is asked for."""
    st.subheader("API tokens", anchor=False)
    st.caption(
        "A token lets a program send runs to `POST /api/runs`, and read every decision. "
        "With no token, the API is closed."
    )
    with (
        st.form("new_token", clear_on_submit=True, border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        name = st.text_input("Token name", placeholder="Who uses it", max_chars=most, width=320)
        return name if st.form_submit_button("Create token", icon=":material/key:") else None


def new_secret(secret: str) -> None:
    with st.container(border=True, gap="xsmall"):
        st.markdown(":green[:material/check_circle: **Copy it now.**] It cannot be shown again.")
        st.code(secret, language=None)


def token_list(tokens: Sequence[Token]) -> Token | None:
    """The one to revoke, if any."""
    chosen = None
    for token in tokens:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{plain(token.name)}** &nbsp; :gray[made {token.created[:10]}]", width="stretch")
            if st.session_state.get("revoking") != token:
                st.button("Revoke", key=f"revoke {token.name}", on_click=_ask, args=(token,))
                continue
            st.markdown("Programs that use it stop working at once.", width="content")
            if st.button("Revoke for good", type="primary"):
                chosen = token
            st.button("Keep", on_click=_ask, args=(None,))
    return chosen


def _ask(token: Token | None) -> None:
    st.session_state["revoking"] = token
