"""Who is signed in, what they may do, and the way out."""

import streamlit as st

from components.team import role_guide
from components.text import plain
from services.access.acting import person

if who := person():
    st.title(plain(who.name), anchor=False)
    st.markdown(f"Your role is **{who.role}**.")
    role_guide()
    # Streamlit's own links open another tab, and would leave this one showing the workspace.
    st.html('<a href="/sign-out" style="color: light-dark(#2f5bd3, #7c9cf5); font-weight: 600">Sign out</a>')
