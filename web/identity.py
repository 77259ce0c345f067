"""Whose browser a page is being drawn for."""

import sys
from urllib.parse import unquote

import streamlit as st
from streamlit import config
from streamlit.runtime.scriptrunner import get_script_run_ctx

from redraft.errors import RedraftError
from redraft.records.access import Person
from services.access import acting, team
from services.desk.sitting import default_reviewer
from services.workspace import current
from web.exposure import needs_sign_in
from web.gate import SESSION_HEADER

_COOKIE = "redraft_reviewer"


def settle_sign_in() -> None:
    """Switches sign-in on where it is needed, or exits where nobody could sign in."""
    try:
        if not needs_sign_in(config.get_option("server.address")):
            return
        team.signing_key(current())
    except RedraftError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    acting.guard(_script_owner)
    # Streamlit then also refuses to hand one person's page state to another who reconnects the same tab.
    config.set_option("server.trustedUserHeaders", {SESSION_HEADER: "session"})
    # A page at a forged name has no cookie, so any name will do.
    config.set_option("server.allowedHosts", [])


def _script_owner() -> Person | None:
    """Pages, fragments and callbacks run on Streamlit's own threads, which inherit nothing from the gate."""
    session = st.user.get("session") if get_script_run_ctx(suppress_warning=True) else None
    return team.holder(current(), session) if isinstance(session, str) else None


def reviewer() -> str:
    """The signed-in name, else the one last used at the desk."""
    if who := acting.person():
        return who.name
    # A connection keeps its first cookies, so the desk reports changes.
    cookie = st.context.cookies.get(_COOKIE)
    names = (
        st.query_params.get("reviewer"),
        st.session_state.get("reviewer"),
        unquote(cookie) if isinstance(cookie, str) else None,
    )
    return next((name.strip()[:200] for name in names if name and name.strip()), default_reviewer())


def remember(name: str) -> None:
    st.session_state["reviewer"] = name
