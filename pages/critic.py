"""Can the critic be trusted? Its verdicts and findings, measured against people's."""

import streamlit as st

from components.trust import trust_banner
from services.trust import trust_of
from services.workspace import current

st.title("Critic", anchor=False)
trust_banner(trust_of(current(), None), None)
