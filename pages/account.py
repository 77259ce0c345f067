"""Shows who is at this browser: their name or, with sign-in, their role and a link to sign out."""

import streamlit as st

from components.common.escaping import escape_markdown
from components.common.identity import name_form
from components.settings.team import role_guide
from services.access.acting import current_person
from services.labelling.names import MAX_NAME
from web import identity

if who := current_person():
    st.title(escape_markdown(who.name), anchor=False)
    st.markdown(f"Your role is **{who.role}**.")
    role_guide()
    # Streamlit's own links open another tab, and would leave this one showing the workspace.
    st.html('<a href="/sign-out" style="color: light-dark(#2f5bd3, #7c9cf5); font-weight: 600">Sign out</a>')
else:
    name = identity.name()
    st.title(escape_markdown(name or "Your name"), anchor=False)
    st.markdown("Your decisions are stored under this name, and this browser remembers it.")
    name_form(name, MAX_NAME, identity.set_name)
