"""Draws the team on Settings, and the note that says why a control is missing."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import streamlit as st

from components.common.escaping import escape_markdown
from redraft.records.access import ROLES, TeamMember, TeamRole


class Invitation(NamedTuple):
    name: str
    role: TeamRole | None


def locked_note(what: str, why: str) -> None:
    st.caption(f":material/lock: **{what}.** {why}")


def role_guide() -> None:
    st.caption(" ".join(f"**{role.capitalize()}:** {about}." for role, about in ROLES.items()))


def invitation_form(most: int, sign_in: bool, turn: int) -> Invitation | None:
    st.subheader("Team", anchor=False)
    role_guide()
    if not sign_in:
        st.caption(
            "Sign-in is off on this server. Links work once it is started with `redraft serve --sign-in`."
        )
    with (
        st.form(f"invitation_{turn}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        name = st.text_input("Name", placeholder="As their decisions will show it", max_chars=most, width=320)
        role = st.selectbox("Role", list(ROLES), 1, str.capitalize, width=160)
        return (
            Invitation(name, role) if st.form_submit_button("Invite", icon=":material/person_add:") else None
        )


def member_list(
    members: Sequence[TeamMember],
    oneself: str | None,
    change_role: Callable[[str, TeamRole], None],
    revoke: Callable[[str], None],
) -> Invitation | None:
    """Draw each member with their controls, and return the one to make a new link for, if any."""
    chosen = None
    for member in members:
        name, own = member.name, member.name == oneself
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(
                f"**{escape_markdown(name)}**{' (you)' * own} &nbsp; :gray[{member.state}]", width="stretch"
            )
            # Set on each run, so that the box follows a change made elsewhere.
            st.session_state[key := f"role of {name}"] = member.role
            st.selectbox(
                f"Role of {escape_markdown(name)}",
                list(ROLES),
                format_func=str.capitalize,
                key=key,
                on_change=lambda name=name, key=key: change_role(name, st.session_state[key]),
                disabled=own,
                label_visibility="collapsed",
                width=140,
            )
            if st.button("New link", key=f"link for {name}"):
                chosen = Invitation(name, None)
            hint = "Another admin can revoke you, or change your role." if own else None
            with st.popover("Revoke", key=f"revoking member {name}", disabled=own, help=hint):
                st.markdown("They are signed out at once. Their decisions stay.")
                st.button(
                    "Revoke access", f"revoke member {name}", on_click=revoke, args=(name,), type="primary"
                )
    return chosen
