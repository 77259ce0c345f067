"""Identifies the person whose browser a page is being drawn for."""

import secrets
import sys
from contextlib import suppress

import streamlit as st
from streamlit import config
from streamlit.runtime.scriptrunner import get_script_run_ctx

from redraft.errors import RedraftError
from redraft.records.access import Person
from services.access import acting, sign_in_sessions, team
from services.labelling import names
from services.workspace import current
from web.auth import SESSION_HEADER
from web.page_cookies import read_cookie, set_cookie, unsaved_cookies
from web.sign_in_required import needs_sign_in

_NAME_COOKIE = "redraft_name"
_LEGACY_NAME_COOKIE = "redraft_reviewer"
"""An older Redraft's cookie. It held the server's login for everyone who had never been asked."""
_ANONYMOUS_COOKIE = "redraft_browser"
"""The cookie that identifies someone with no name yet, so that what they saw carries over to their name."""


def configure_sign_in() -> None:
    """Switch sign-in on where it is needed, or exit where no admin could sign in."""
    try:
        if not needs_sign_in(config.get_option("server.address")):
            return
        team.signing_key(current())
    except RedraftError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    acting.enforce_sign_in(_script_owner)
    # Streamlit then also refuses to hand one person's page state to another who reconnects the same tab.
    config.set_option("server.trustedUserHeaders", {SESSION_HEADER: "session"})
    # A page at a forged name has no cookie, so any name will do.
    config.set_option("server.allowedHosts", [])


def _script_owner() -> Person | None:
    """Return the connection's person. Streamlit's own threads inherit nothing from the middleware."""
    session = st.user.get("session") if get_script_run_ctx(suppress_warning=True) else None
    return sign_in_sessions.find_session_owner(current(), session) if isinstance(session, str) else None


def name() -> str | None:
    """Return the signed-in name, or else the one that was last given in this browser."""
    who = acting.current_person()
    if who:
        return who.name
    former = read_cookie(_LEGACY_NAME_COOKIE)
    return read_cookie(_NAME_COOKIE) or (None if former == names.login_name() else former)


def author() -> str:
    """Return the name to put on a change that needs no more than a by-line."""
    return name() or "Unnamed"


def reviewer() -> str:
    """Return the name under which what this person sees is recorded."""
    return (
        name()
        or read_cookie(_ANONYMOUS_COOKIE)
        or set_cookie(_ANONYMOUS_COOKIE, f"browser {secrets.token_hex(6)}")
    )


def take_linked_name() -> None:
    """Take the name in the page's address, once, so that it can be changed afterwards."""
    linked = st.query_params.get("reviewer")
    if linked and not acting.current_person() and st.session_state.get("linked_name") != linked:
        st.session_state["linked_name"] = linked
        with suppress(RedraftError):  # The desk then asks for a usable one.
            if name():
                set_cookie(_NAME_COOKIE, names.validate_name(linked[: names.MAX_NAME]))
            else:
                set_name(linked[: names.MAX_NAME])


def set_name(new: str, same_person: bool = True) -> None:
    new = names.validate_name(new)
    if old := name() or read_cookie(_ANONYMOUS_COOKIE):
        names.rename(current(), old, new, same_person=same_person)
    set_cookie(_NAME_COOKIE, new)


def cookies() -> dict[str, str]:
    """Return the cookies that the browser has yet to store."""
    reviewer()
    return unsaved_cookies()
