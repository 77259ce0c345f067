"""Reads and sets the cookies of the browser that a page is being drawn for."""

from urllib.parse import unquote

import streamlit as st

_LONGEST = 200


def read_cookie(name: str) -> str | None:
    # A connection keeps its first cookies, so later values live in the session.
    sent = st.context.cookies.get(name)
    value = unsaved_cookies().get(name) or (isinstance(sent, str) and unquote(sent))
    return (value or "").strip()[:_LONGEST] or None


def set_cookie(name: str, value: str) -> str:
    """Have the browser store the value when the page is next drawn, and return it."""
    st.session_state.setdefault("cookies", {})[name] = value
    return value


def unsaved_cookies() -> dict[str, str]:
    unsaved: dict[str, str] = st.session_state.get("cookies", {})
    return unsaved
