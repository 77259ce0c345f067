"""Whose browser a page is being drawn for."""

from urllib.parse import unquote

import streamlit as st

from services.desk.sitting import default_reviewer

_COOKIE = "redraft_reviewer"


def reviewer() -> str:
    """The name last used at the desk. A connection keeps its first cookies, so the desk reports changes."""
    cookie = st.context.cookies.get(_COOKIE)
    names = (
        st.query_params.get("reviewer"),
        st.session_state.get("reviewer"),
        unquote(cookie) if isinstance(cookie, str) else None,
    )
    return next((name.strip()[:200] for name in names if name and name.strip()), default_reviewer())


def remember(name: str) -> None:
    st.session_state["reviewer"] = name
